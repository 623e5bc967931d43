#include "analyzer/prove/certificate.h"

#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CASES = 1024 };

// One setting's formula, as a chain of bindings, so that what is shared is written once.
struct formula {
    const struct sp_space * space;
    FILE * stream;
    struct sp_map terms, path_condition;
    size_t n_bindings;
    struct sp_strings left_out; // the conditions under which a point is outside the ranges
    uint64_t nonlinear;         // the parameters in a divisor or a product
};

static const char * number_text(sp_int value) {
    char digits[SP_INT_DIGITS];
    return sp_format(value < 0 ? "(- %s)" : "%s", sp_int_print(sp_int_abs(value), digits));
}

static const char * within_text(const char * value, struct sp_interval range) {
    return sp_format("(and %s %s)",
                     sp_int_is_finite(range.lo) ? sp_format("(<= %s %s)", number_text(range.lo), value) : "true",
                     sp_int_is_finite(range.hi) ? sp_format("(<= %s %s)", value, number_text(range.hi)) : "true");
}

static char * bind(struct formula * formula, char letter, const char * value) {
    char * name = sp_format("%c%zu", letter, formula->n_bindings++);
    fprintf(formula->stream, " (let ((%s %s))\n", name, value);
    return name;
}

static const char * name_term(struct formula * formula, sp_term term);

static const char * node_text(struct formula * formula, const struct sp_node * node) {
    const char * x[3] = {0};
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        x[i] = name_term(formula, node->operands[i]);
    }
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_PARAMETER:
        return sp_format("p%d", (int) node->constant);
    case SP_TERM_PRODUCT:
        formula->nonlinear |= node->parameters;
        return sp_format("(* %s %s)", x[0], x[1]);
    case SP_TERM_QUOTIENT:
        formula->nonlinear |= formula->space->terms.nodes[node->operands[1]].parameters;
        return sp_format("(ite (> %s 0) (div %s %s) 0)", x[1], x[0], x[1]);
    case SP_TERM_MIN:
    case SP_TERM_MAX:
        return sp_format("(ite (%s %s %s) %s %s)", node->kind == SP_TERM_MIN ? "<=" : ">=", x[0], x[1], x[0], x[1]);
    case SP_TERM_CHOOSE:
        return sp_format("(ite (= %s 0) %s %s)", x[0], x[2], x[1]);
    case SP_TERM_WITHIN:
        return sp_format("(ite %s 1 0)", within_text(x[0], node->range));
    case SP_TERM_AND:
        return sp_format("(ite (or (= %s 0) (= %s 0)) 0 1)", x[0], x[1]);
    default:
        break;
    }
    char * sum = sp_format("(+ 0 %s", number_text(node->constant));
    for (size_t i = 0; i < node->n_addends; i++) {
        sp_append(&sum, " (* %s %s)", number_text(node->addends[i].coefficient),
                  name_term(formula, node->addends[i].monomial));
    }
    sp_append(&sum, ")");
    return sum;
}

static const char * name_term(struct formula * formula, sp_term term) {
    if (!sp_map_get(&formula->terms, term)) {
        sp_map_put(&formula->terms, term, bind(formula, 't', node_text(formula, &formula->space->terms.nodes[term])));
    }
    return sp_map_get(&formula->terms, term);
}

static const char * name_constraints(struct formula * formula, const struct sp_constraint * path_condition) {
    if (path_condition && !sp_map_get(&formula->path_condition, (uintptr_t) path_condition)) {
        const char *older = name_constraints(formula, path_condition->older),
                   *inside =
                       within_text(name_term(formula, path_condition->literal.term), path_condition->literal.range);
        char * name =
            bind(formula, 'c',
                 sp_format(path_condition->literal.outside ? "(and %s (not %s))" : "(and %s %s)", older, inside));
        sp_map_put(&formula->path_condition, (uintptr_t) path_condition, name);
        if (path_condition->assumed) {
            SP_PUSH(&formula->left_out, sp_format("(and %s (not %s))", older, name));
        }
    }
    return path_condition ? sp_map_get(&formula->path_condition, (uintptr_t) path_condition) : "true";
}

// With parameter `fixed` replaced by `value`, unless it is negative.
static const char * arguments_text(const struct sp_space * space, int fixed, sp_int value) {
    char * text = sp_format("%s", "");
    for (int i = 0; i < (int) space->n_parameters; i++) {
        sp_append(&text, " %s", i == fixed ? number_text(value) : sp_format("p%d", i));
    }
    return text;
}

// Solvers give up on a divisor that varies, so the narrowest such parameter is taken one value at a time.
static void write_questions(const struct formula * formula, const struct sp_interval * box, size_t setting) {
    const struct sp_space * space = formula->space;
    int split = -1;
    SP_EACH_BIT(index, formula->nonlinear) {
        sp_int width = box[index].hi - box[index].lo;
        split = width > 0 && width < MAX_CASES && (split < 0 || width < box[split].hi - box[split].lo) ? (int) index
                                                                                                       : split;
    }
    const char *name = sp_format("uncovered%zu", setting + 1),
               *call = space->n_parameters ? sp_format("(%s%s)", name, arguments_text(space, -1, 0)) : name;
    fprintf(formula->stream, "(push 1) (assert %s) (assert %s) (check-sat) (pop 1)\n",
            split < 0 ? "true" : sp_format("(not %s)", within_text(sp_format("p%d", split), box[split])), call);
    for (sp_int value = split < 0 ? 0 : box[split].lo; split >= 0 && value <= box[split].hi; value++) {
        fprintf(formula->stream, "(push 1) (assert (%s%s)) (check-sat) (pop 1)\n", name,
                arguments_text(space, split, value));
    }
}

static void widen(struct sp_interval * box, const struct sp_space * space, const struct sp_region * region) {
    struct sp_literals literals = sp_path_literals(region->path_condition);
    struct sp_interval own[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(space, &literals, own);
    SP_EACH_BIT(index, mentioned) {
        box[index] = sp_interval_is_empty(box[index]) ? own[index] : sp_interval_hull(box[index], own[index]);
    }
    free(literals.items);
}

static void write_setting(const struct sp_exploration * exploration, size_t setting, FILE * stream) {
    struct formula formula = {&exploration->space, stream, .left_out = {0}};
    struct sp_interval box[SP_MAX_PARAMETERS];
    struct sp_strings passing = {0}, failing = {0}, undecided = {0};
    fprintf(stream, "\n(define-fun uncovered%zu (", setting + 1);
    for (unsigned i = 0; i < SP_MAX_PARAMETERS; i++) {
        box[i] = (struct sp_interval) {1, 0};
        fputs(i < exploration->space.n_parameters ? sp_format("(p%u Int)", i) : "", stream);
    }
    fputs(") Bool\n", stream);
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->setting == setting && region->outcome != SP_OUTCOME_UNDECIDED) {
            const char * name = name_constraints(&formula, region->path_condition);
            struct sp_strings * list = region->has_faults                       ? &failing
                                       : region->outcome == SP_OUTCOME_EXCLUDED ? &formula.left_out
                                                                                : &passing;
            SP_PUSH(list, name);
            widen(box, &exploration->space, region);
        }
    }
    for (size_t i = 0; i < exploration->gaps.count; i++) {
        if (exploration->gaps.items[i].setting == setting) {
            SP_PUSH(&undecided, name_constraints(&formula, exploration->gaps.items[i].path_condition));
        }
    }
    fprintf(
        stream,
        " (not (or false\n ; passing or refused\n %s\n ; failing\n %s\n ; undecided\n %s\n ; outside the ranges, or "
        "left out by sp_assume\n %s\n false))",
        sp_strings_join(&passing, " "), sp_strings_join(&failing, " "), sp_strings_join(&undecided, " "),
        sp_strings_join(&formula.left_out, " "));
    for (size_t i = 0; i <= formula.n_bindings; i++) {
        fputc(')', stream);
    }
    fputc('\n', stream);
    write_questions(&formula, box, setting);
    sp_map_clear(&formula.terms);
    sp_map_clear(&formula.path_condition);
}

bool sp_certificate_write(const struct sp_exploration * exploration, const struct sp_task * task,
                          struct sp_error * error) {
    FILE * stream = fopen(task->certificate, "ae");
    if (!stream) {
        return sp_fail(error, "cannot write %s: %s", task->certificate, strerror(errno));
    }
    fputs(ftell(stream) > 0 ? "(reset)\n" : "", stream);
    fputs(SP_CERTIFICATE_START ", version 1. If every answer is unsat, each point of each setting lies in one of "
                               "its parts.\n(set-logic QF_NIA)\n",
          stream);
    for (unsigned i = 0; i < exploration->space.n_parameters; i++) {
        fprintf(stream, "(declare-const p%u Int) ; ", i);
        for (const char * c = exploration->space.parameters[i].name; *c; c++) {
            fputc(isprint((unsigned char) *c) ? *c : '?', stream);
        }
        fputc('\n', stream);
    }
    for (size_t i = 0; i < task->settings.count; i++) {
        write_setting(exploration, i, stream);
    }
    bool failed = ferror(stream);
    return (fclose(stream) == 0 && !failed) ||
           sp_fail(error, "cannot write %s: %s", task->certificate, strerror(errno));
}
