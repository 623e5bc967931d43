#include "analyzer/solve/space.h"

#include "runtime/settings/domain.h"

#include <inttypes.h>
#include <string.h>

static bool is_same(const struct sp_parameter * known, const struct sp_record * record,
                    const struct sp_recorded_parameter * recorded) {
    bool same = sp_equal(known->name, record->text + recorded->name) && known->labels.count == recorded->n_labels;
    const char * label = record->text + recorded->labels;
    for (size_t i = 0; same && i < known->labels.count; i++, label += strlen(label) + 1) {
        same = sp_equal(known->labels.items[i], label);
    }
    return same;
}

// A choice that has other labels on another path is another parameter.
static unsigned import_parameter(struct sp_space * space, const struct sp_record * record,
                                 const struct sp_recorded_parameter * recorded) {
    unsigned index = 0;
    while (index < space->n_parameters && !is_same(&space->parameters[index], record, recorded)) {
        index++;
    }
    if (index == SP_MAX_PARAMETERS) {
        return index;
    }
    struct sp_parameter * parameter = &space->parameters[index];
    struct sp_interval range = {recorded->lo, recorded->hi};
    if (index == space->n_parameters) {
        *parameter = (struct sp_parameter) {.name = sp_format("%s", record->text + recorded->name), .range = range};
        for (const char * label = record->text + recorded->labels; parameter->labels.count < recorded->n_labels;
             label += strlen(label) + 1) {
            SP_PUSH(&parameter->labels, sp_format("%s", label));
        }
        space->n_parameters++;
    }
    parameter->range = sp_interval_hull(parameter->range, range);
    return index;
}

static sp_term import_term(struct sp_terms * terms, const struct sp_record * record, const struct sp_import * import,
                           const struct sp_recorded_term * recorded) {
    const struct sp_node * node = &recorded->node;
    sp_term a = import->terms[node->operands[0]], b = import->terms[node->operands[1]];
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_SUM: {
        struct sp_sum sum = {.constant = node->constant};
        for (size_t i = 0; i < node->n_addends; i++) {
            struct sp_addend addend = record->addends[recorded->first_addend + i];
            sum.overflowed |= !import->terms[addend.monomial];
            sp_sum_add(&sum, addend.coefficient, import->terms[addend.monomial]);
        }
        return sp_term_from_sum(terms, &sum);
    }
    case SP_TERM_PRODUCT:
        return sp_term_multiply(terms, a, b);
    case SP_TERM_PARAMETER:
        return sp_term_parameter(terms, import->parameters[node->constant]);
    case SP_TERM_WITHIN:
        return sp_term_within(terms, a, node->range);
    case SP_TERM_OPAQUE:
        return 0;
    default:
        return sp_term_atom(terms, node->kind, a, b, import->terms[node->operands[2]]);
    }
}

bool sp_space_import(struct sp_space * space, const struct sp_record * record, struct sp_import * import,
                     struct sp_point * point) {
    import->terms = sp_allocate(record->n_terms, sizeof *import->terms);
    for (uint32_t i = 0; i < record->n_parameters; i++) {
        unsigned index = import->parameters[i] = import_parameter(space, record, &record->parameters[i]);
        if (index == SP_MAX_PARAMETERS) {
            return false;
        }
        point->given |= 1ULL << index;
        point->values[index] = record->parameters[i].value;
    }
    for (uint32_t i = 1; i < record->n_terms; i++) {
        import->terms[i] = import_term(&space->terms, record, import, &record->terms[i]);
    }
    return true;
}

struct sp_literal sp_import_literal(struct sp_space * space, const struct sp_import * import,
                                    struct sp_literal literal) {
    return sp_literal_make(&space->terms, import->terms[literal.term], literal.range, literal.outside);
}

int sp_literal_parameter(const struct sp_space * space, struct sp_literal literal) {
    const struct sp_node * node = &space->terms.nodes[literal.term];
    return node->kind == SP_TERM_PARAMETER && !literal.outside ? (int) node->constant : -1;
}

uint64_t sp_literals_box(const struct sp_space * space, const struct sp_literals * literals,
                         struct sp_interval box[SP_MAX_PARAMETERS]) {
    uint64_t mentioned = 0;
    for (size_t i = 0; i < literals->count; i++) {
        struct sp_literal literal = literals->items[i];
        uint64_t fresh = space->terms.nodes[literal.term].parameters & ~mentioned;
        SP_EACH_BIT(index, fresh) {
            box[index] = (struct sp_interval) {INT64_MIN, INT64_MAX};
        }
        mentioned |= fresh;
        int index = sp_literal_parameter(space, literal);
        if (index >= 0) {
            box[index] = sp_interval_meet(box[index], literal.range);
        }
    }
    return mentioned;
}

bool sp_literals_hold(struct sp_evaluator * evaluator, const struct sp_literals * literals,
                      const struct sp_point * point) {
    sp_evaluator_move(evaluator, point);
    size_t left = literals->count;
    while (left && sp_evaluate_literal(evaluator, literals->items[left - 1])) {
        left--;
    }
    return !left;
}

bool sp_literal_entails(struct sp_literal a, struct sp_literal b) {
    if (a.term != b.term) {
        return false;
    }
    if (a.outside) {
        return b.outside && sp_interval_contains(a.range, b.range);
    }
    return b.outside ? sp_interval_is_empty(sp_interval_meet(a.range, b.range))
                     : sp_interval_contains(b.range, a.range);
}

char * sp_value_text(const struct sp_parameter * parameter, int64_t value) {
    return (uint64_t) value < parameter->labels.count ? sp_format("%s", parameter->labels.items[value])
                                                      : sp_format("%" PRId64, value);
}

void sp_parameter_domain(const struct sp_parameter * parameter, const char * range, struct sp_domain * domain) {
    struct sp_strings labels = {0};
    sp_strings_extend(&labels, range ? &parameter->labels : &(struct sp_strings) {0});
    SP_PUSH(&labels, NULL);
    char problem[SP_DOMAIN_PROBLEM_SIZE];
    if (!range || !sp_domain_parse(range, parameter->labels.count ? labels.items : NULL, domain, problem)) {
        domain->count = 1;
        domain->spans[0] = (struct sp_span) {(int64_t) parameter->range.lo, (int64_t) parameter->range.hi};
    }
    free((void *) labels.items);
}

int64_t sp_parameter_nearest(const struct sp_parameter * parameter, const char * range, int64_t wanted) {
    struct sp_domain domain;
    sp_parameter_domain(parameter, range, &domain);
    return sp_domain_nearest(&domain, wanted);
}
