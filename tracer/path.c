#include "tracer/path.h"

#include "tracer/record.h"
#include "tracer/stack.h"
#include "tracer/turns.h"

// Steps kept free for pinning every parameter and declaring ranges.
enum { SPARE_STEPS = 1024, MERGE_WINDOW = 8, MAX_PIN_DEPTH = 12 };

static const char too_complex[] = "the formulas or their number passed a limit";

// A loop tightens one bound on each turn; only the last matters.
static bool merge(const struct sp_recorded_step * step) {
    struct sp_record * record = sp_tracer.record;
    for (uint32_t back = 1; back <= record->n_steps && back <= MERGE_WINDOW; back++) {
        struct sp_recorded_step * old = &record->steps[record->n_steps - back];
        if (!old->assumed && !old->literal.outside && old->literal.term == step->literal.term &&
            old->stack.frames[0] == step->stack.frames[0] && old->stack.frames[1] == step->stack.frames[1]) {
            old->literal.range = sp_interval_meet(old->literal.range, step->literal.range);
            if (!old->pin && old->literal.range.lo == old->literal.range.hi) {
                old->pin = sp_record_text("a loop runs up to it");
            }
            return true;
        }
    }
    return false;
}

static void append(struct sp_literal literal, bool assumed, const char * pin) {
    struct sp_recorded_step step = {literal, assumed, pin ? sp_record_text(pin) : 0, sp_stack_here()};
    if (assumed || pin || literal.outside || !merge(&step)) {
        if (sp_tracer.record->n_steps == SP_MAX_STEPS) {
            sp_record_finish(SP_OUTCOME_UNDECIDED, 0, too_complex);
        }
        sp_tracer.record->steps[sp_tracer.record->n_steps] = step;
        sp_tracer.record->n_steps++;
    }
}

// A loop that counts up to a parameter leaves it one value, just as a pin does.
static void note_settled(uint64_t parameters) {
    for (; parameters; parameters &= parameters - 1) {
        unsigned index = (unsigned) __builtin_ctzll(parameters);
        struct sp_interval range = sp_bounds_of(sp_term_parameter(&sp_tracer.terms, index));
        sp_tracer.unpinned &= ~((uint64_t) (range.lo == range.hi) << index);
    }
}

static void pin_parameters(uint64_t parameters, const char * reason) {
    if (sp_tracer.paused || sp_tracer.doomed) {
        return;
    }
    if (parameters & sp_tracer.index) {
        sp_turns_give_up();
    }
    for (parameters &= ~sp_tracer.index; parameters & sp_tracer.unpinned;) {
        sp_path_pin_parameter((unsigned) __builtin_ctzll(parameters & sp_tracer.unpinned), reason);
    }
}

static void add(struct sp_literal literal, bool assumed, const char * pin) {
    struct sp_terms * terms = &sp_tracer.terms;
    const struct sp_node * node = &terms->nodes[literal.term];
    if (sp_tracer.paused || sp_tracer.doomed || (literal.term && !(node->parameters & sp_tracer.unpinned))) {
        return;
    }
    if (!sp_evaluate_literal(&sp_tracer.evaluator, literal) ||
        sp_tracer.record->n_steps >= SP_MAX_STEPS - SPARE_STEPS) {
        sp_path_pin_all(too_complex);
    } else if (node->kind == SP_TERM_AND && literal.range.lo == 1) {
        add(sp_literal_of_condition(terms, node->operands[0], true), assumed, pin);
        add(sp_literal_of_condition(terms, node->operands[1], true), assumed, pin);
    } else if (node->parameters & sp_tracer.index) {
        struct sp_literal ends[2];
        if (sp_turns_eliminate(literal, ends)) {
            add(ends[0], assumed, pin);
            add(ends[1], assumed, pin);
        } else {
            pin_parameters(node->parameters, "it is mixed with the index of a loop");
        }
    } else if (!sp_facts_imply(&sp_tracer.facts, literal)) {
        literal = sp_facts_sharpen(&sp_tracer.facts, literal);
        append(literal, assumed, pin);
        sp_facts_learn(&sp_tracer.facts, literal);
        note_settled(node->parameters & sp_tracer.unpinned);
    }
}

void sp_path_require(struct sp_literal literal) {
    add(literal, false, NULL);
}

void sp_path_assume(struct sp_literal literal) {
    add(literal, true, NULL);
}

void sp_path_declare(struct sp_literal literal) {
    append(literal, true, NULL);
}

bool sp_path_test(sp_term term, struct sp_interval range) {
    bool inside = sp_interval_has(range, sp_value_of(term));
    sp_path_require(sp_literal_make(&sp_tracer.terms, term, range, !inside));
    return inside;
}

void sp_path_pin_parameter(unsigned index, const char * reason) {
    struct sp_literal literal = {sp_interval_at(sp_tracer.point.values[index]),
                                 sp_term_parameter(&sp_tracer.terms, index), false};
    sp_tracer.unpinned &= ~(1ULL << index);
    append(literal, false, reason);
    sp_facts_learn(&sp_tracer.facts, literal);
}

void sp_path_pin(sp_term term, const char * reason) {
    if (!term || sp_tracer.paused) {
        return;
    }
    const struct sp_node * node = &sp_tracer.terms.nodes[term];
    if (!(node->parameters & sp_tracer.unpinned)) {
        return;
    }
    if (node->kind != SP_TERM_OPAQUE) {
        add(sp_literal_make(&sp_tracer.terms, term, sp_interval_at(sp_value_of(term)), false), false, reason);
    } else if (term == SP_DEPENDENT) {
        pin_parameters(UINT64_MAX, "it uses a result of code that an assumption covers, or of output");
    } else if (node->depth > MAX_PIN_DEPTH) {
        pin_parameters(node->parameters, reason);
    } else {
        sp_path_pin(node->operands[0], reason);
        sp_path_pin(node->operands[1], reason);
    }
}

bool sp_path_is_settled(sp_term term) {
    const struct sp_node * node = &sp_tracer.terms.nodes[term];
    if (!(node->parameters & sp_tracer.unpinned)) {
        return true;
    }
    if (node->kind != SP_TERM_OPAQUE) {
        struct sp_interval range = sp_bounds_of(term);
        return range.lo == range.hi;
    }
    return term != SP_DEPENDENT && node->depth <= MAX_PIN_DEPTH && sp_path_is_settled(node->operands[0]) &&
           sp_path_is_settled(node->operands[1]);
}

bool sp_path_can_vary(sp_term term) {
    bool varies = false;
    for (uint64_t left = sp_tracer.terms.nodes[term].parameters; left; left &= left - 1) {
        const struct sp_recorded_parameter * parameter = &sp_tracer.record->parameters[__builtin_ctzll(left)];
        varies |= parameter->lo != parameter->hi;
    }
    return varies;
}

void sp_path_pin_all(const char * reason) {
    pin_parameters(UINT64_MAX, reason);
}
