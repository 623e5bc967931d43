#include "analyzer/axes/reasoning.h"

#include "term/algebra.h"

sp_int sp_value_at(const struct sp_reasoning * r, sp_term term) {
    return sp_evaluate(r->evaluator, term);
}

sp_term sp_number(const struct sp_reasoning * r, sp_int value) {
    return sp_term_constant(&r->space->terms, value);
}

sp_term sp_sum(const struct sp_reasoning * r, sp_term a, sp_term b) {
    return sp_term_combine(&r->space->terms, a, 1, b);
}

sp_term sp_difference(const struct sp_reasoning * r, sp_term a, sp_term b) {
    return sp_term_combine(&r->space->terms, a, -1, b);
}

sp_term sp_product(const struct sp_reasoning * r, sp_term a, sp_term b) {
    return sp_term_multiply(&r->space->terms, a, b);
}

sp_term sp_exact_quotient(const struct sp_reasoning * r, sp_term a, sp_term b) {
    return a && b ? sp_term_divide_exactly(&r->space->terms, a, b) : 0;
}

bool sp_is_fixed(const struct sp_reasoning * r, sp_term term) {
    return sp_term_is_constant(&r->space->terms, term);
}

bool sp_is_number(const struct sp_reasoning * r, sp_term term, sp_int value) {
    return sp_is_fixed(r, term) && r->space->terms.nodes[term].constant == value;
}

bool sp_are_related(const struct sp_reasoning * r, sp_term a, sp_term b) {
    return r->space->terms.nodes[a].parameters & r->space->terms.nodes[b].parameters;
}

// A term that is past the limits gets the answer that raises no alarm.
static bool lies_in(struct sp_reasoning * r, sp_term term, struct sp_interval range) {
    sp_int value = sp_value_at(r, term);
    if (value == SP_INFINITY) {
        return true;
    }
    bool is_inside = sp_interval_has(range, value);
    struct sp_literal literal =
        sp_is_fixed(r, term) ? (struct sp_literal) {0} : sp_literal_make(&r->space->terms, term, range, !is_inside);
    if (literal.term && !sp_facts_imply(r->facts, literal)) {
        SP_PUSH(&r->literals, literal);
    }
    return is_inside;
}

bool sp_is_at_most(struct sp_reasoning * r, sp_term a, sp_term b) {
    return a == b || lies_in(r, sp_difference(r, b, a), (struct sp_interval) {0, SP_INFINITY});
}

bool sp_is_equal(struct sp_reasoning * r, sp_term a, sp_term b) {
    return a == b || lies_in(r, sp_difference(r, b, a), sp_interval_at(0));
}

bool sp_is_several(struct sp_reasoning * r, sp_term extent) {
    return !sp_is_at_most(r, extent, sp_number(r, 1));
}

void sp_note_confusion(struct sp_reasoning * r, enum sp_rule rule, unsigned shown, const char * message) {
    struct sp_literal cause = r->literals.count ? r->literals.items[r->literals.count - 1] : (struct sp_literal) {0};
    SP_PUSH(&r->confusions, (struct sp_confusion) {r->node, rule, message, cause, shown});
}

// ggml programs name their settings much alike.
const char * sp_axis_name(const struct sp_reasoning * r, struct sp_axis axis, bool is_inner) {
    static const struct {
        const char *pattern, *name;
    } names[] = {{"*token*", "tokens"}, {"*batch*", "tokens"}, {"*frame*", "frames"},  {"*output*", "outputs"},
                 {"*past*", "cells"},   {"*ctx*", "cells"},    {"*seq*", "sequences"}, {"*clip*", "clips"}};
    uint64_t parameters = r->space->terms.nodes[axis.extent].parameters;
    for (size_t i = 0; axis.kind != SP_AXIS_CHANNELS && i < SP_COUNT(names); i++) {
        SP_EACH_BIT(index, parameters) {
            if (sp_strings_match(SP_STRINGS(names[i].pattern), r->space->parameters[index].name)) {
                return names[i].name;
            }
        }
    }
    if (axis.kind == SP_AXIS_TOKENS) {
        return "tokens";
    }
    return is_inner ? "channels" : axis.kind == SP_AXIS_CHANNELS ? "heads" : "rows";
}
