#include "analyzer/solve/solver.h"

#include "base/map.h"
#include "base/process.h"

#include <z3.h>

#include <math.h>
#include <stdlib.h>

// A context frees nothing until it is deleted.
enum { CALLS_PER_CONTEXT = 4096 };
#define MAX_MILLISECONDS 20000.0

struct sp_z3 {
    Z3_context context;
    Z3_solver solver;
    Z3_sort integer;
    unsigned effort, n_calls;
};

struct translation {
    const struct sp_terms * terms;
    Z3_context z3;
    Z3_sort integer;
    const struct sp_point * point;
    uint64_t fixed;
    struct sp_map known;
    Z3_solver solver;
    struct sp_box * box;
};

static Z3_ast number(const struct translation * t, sp_int value) {
    char digits[SP_INT_DIGITS];
    return value == (int64_t) value ? Z3_mk_int64(t->z3, (int64_t) value, t->integer)
                                    : Z3_mk_numeral(t->z3, sp_int_print(value, digits), t->integer);
}

static Z3_ast variable(const struct translation * t, unsigned index) {
    return Z3_mk_const(t->z3, Z3_mk_int_symbol(t->z3, (int) index), t->integer);
}

static Z3_ast lies_within(const struct translation * t, Z3_ast value, struct sp_interval range) {
    if (range.lo == range.hi) {
        return Z3_mk_eq(t->z3, value, number(t, range.lo));
    }
    Z3_ast ends[] = {sp_int_is_finite(range.lo) ? Z3_mk_ge(t->z3, value, number(t, range.lo)) : Z3_mk_true(t->z3),
                     sp_int_is_finite(range.hi) ? Z3_mk_le(t->z3, value, number(t, range.hi)) : Z3_mk_true(t->z3)};
    return Z3_mk_and(t->z3, 2, ends);
}

static Z3_ast translate(struct translation * t, sp_term term);

static Z3_ast translate_sum(struct translation * t, const struct sp_node * node) {
    Z3_ast parts[SP_MAX_ADDENDS + 1] = {number(t, node->constant)};
    for (size_t i = 0; i < node->n_addends; i++) {
        parts[i + 1] = Z3_mk_mul(
            t->z3, 2, (Z3_ast[]) {number(t, node->addends[i].coefficient), translate(t, node->addends[i].monomial)});
    }
    return node->n_addends ? Z3_mk_add(t->z3, node->n_addends + 1, parts) : parts[0];
}

static Z3_ast translate_node(struct translation * t, const struct sp_node * node) {
    Z3_ast x[3] = {0}, zero = number(t, 0), one = number(t, 1);
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        x[i] = translate(t, node->operands[i]);
    }
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_PRODUCT:
        return Z3_mk_mul(t->z3, 2, x);
    case SP_TERM_PARAMETER:
        return node->parameters & t->fixed ? number(t, t->point->values[node->constant])
                                           : variable(t, (unsigned) node->constant);
    case SP_TERM_QUOTIENT: // for a positive divisor, SMT-LIB's div rounds down
        return Z3_mk_ite(t->z3, Z3_mk_gt(t->z3, x[1], zero), Z3_mk_div(t->z3, x[0], x[1]), zero);
    case SP_TERM_MIN:
        return Z3_mk_ite(t->z3, Z3_mk_le(t->z3, x[0], x[1]), x[0], x[1]);
    case SP_TERM_MAX:
        return Z3_mk_ite(t->z3, Z3_mk_le(t->z3, x[0], x[1]), x[1], x[0]);
    case SP_TERM_CHOOSE:
        return Z3_mk_ite(t->z3, Z3_mk_eq(t->z3, x[0], zero), x[2], x[1]);
    case SP_TERM_WITHIN:
        return Z3_mk_ite(t->z3, lies_within(t, x[0], node->range), one, zero);
    case SP_TERM_AND:
        return Z3_mk_ite(t->z3,
                         Z3_mk_or(t->z3, 2, (Z3_ast[]) {Z3_mk_eq(t->z3, x[0], zero), Z3_mk_eq(t->z3, x[1], zero)}),
                         zero, one);
    default:
        return translate_sum(t, node);
    }
}

static Z3_ast bounded_variable(struct translation * t, sp_term term) {
    Z3_ast ast = variable(t, SP_MAX_PARAMETERS + term);
    Z3_solver_assert(t->z3, t->solver, lies_within(t, ast, sp_box_bounds(t->box, term).range));
    return ast;
}

static Z3_ast translate(struct translation * t, sp_term term) {
    Z3_ast ast = sp_map_get(&t->known, term);
    if (!ast) {
        ast = t->terms->nodes[term].kind == SP_TERM_FLOAT ? bounded_variable(t, term)
                                                          : translate_node(t, &t->terms->nodes[term]);
        sp_map_put(&t->known, term, ast);
    }
    return ast;
}

void sp_solver_close(struct sp_solver * solver) {
    if (solver->z3) {
        Z3_solver_dec_ref(solver->z3->context, solver->z3->solver);
        Z3_del_context(solver->z3->context);
        free(solver->z3);
        solver->z3 = NULL;
    }
}

static struct sp_z3 * open_z3(struct sp_solver * solver) {
    if (solver->z3 && solver->z3->n_calls == CALLS_PER_CONTEXT) {
        sp_solver_close(solver);
    }
    if (!solver->z3) {
        Z3_config config = Z3_mk_config();
        Z3_context context = Z3_mk_context(config);
        Z3_del_config(config);
        Z3_set_error_handler(context, NULL); // the default one exits; a failed check is simply undecided
        solver->z3 =
            sp_duplicate(&(struct sp_z3) {context, Z3_mk_simple_solver(context), NULL, 0, 0}, 1, sizeof *solver->z3);
        Z3_solver_inc_ref(context, solver->z3->solver);
        solver->z3->integer = Z3_mk_int_sort(context);
    }
    solver->z3->n_calls++;
    solver->n_calls++;
    return solver->z3;
}

static void set_limits(struct sp_z3 * z3, const struct sp_question * question) {
    double left = (question->deadline - sp_seconds()) * 1000;
    if (z3->effort == question->effort && left > MAX_MILLISECONDS) {
        return;
    }
    z3->effort = left > MAX_MILLISECONDS ? question->effort : 0;
    Z3_params limits = Z3_mk_params(z3->context);
    Z3_params_inc_ref(z3->context, limits);
    Z3_params_set_uint(z3->context, limits, Z3_mk_string_symbol(z3->context, "rlimit"), question->effort);
    Z3_params_set_uint(z3->context, limits, Z3_mk_string_symbol(z3->context, "timeout"),
                       (unsigned) fmax(1, fmin(left, MAX_MILLISECONDS)));
    Z3_params_set_bool(z3->context, limits, Z3_mk_string_symbol(z3->context, "ctrl_c"), false);
    Z3_solver_set_params(z3->context, z3->solver, limits);
    Z3_params_dec_ref(z3->context, limits);
}

static bool read_model(const struct translation * t, Z3_solver solver, uint64_t parameters, struct sp_point * point) {
    Z3_model model = Z3_solver_get_model(t->z3, solver);
    bool read = model != NULL;
    Z3_model_inc_ref(t->z3, model);
    SP_EACH_BIT(index, parameters) {
        Z3_ast value = NULL;
        read = read && Z3_model_eval(t->z3, model, variable(t, index), true, &value) &&
               Z3_get_numeral_int64(t->z3, value, &point->values[index]);
    }
    Z3_model_dec_ref(t->z3, model);
    return read;
}

enum sp_answer sp_solver_ask(struct sp_solver * solver, const struct sp_question * question, struct sp_point * point) {
    struct sp_z3 * z3 = open_z3(solver);
    struct translation t = {solver->terms,   z3->context, z3->integer, point,
                            question->fixed, {0},         z3->solver,  question->box};
    set_limits(z3, question);
    Z3_solver_push(t.z3, z3->solver);
    uint64_t mentioned = 0;
    for (size_t i = 0; i < question->literals->count; i++) {
        struct sp_literal literal = question->literals->items[i];
        Z3_ast inside = lies_within(&t, translate(&t, literal.term), literal.range);
        Z3_solver_assert(t.z3, z3->solver, literal.outside ? Z3_mk_not(t.z3, inside) : inside);
        mentioned |= solver->terms->nodes[literal.term].parameters;
    }
    Z3_lbool result = Z3_solver_check(t.z3, z3->solver);
    bool found = result == Z3_L_TRUE && read_model(&t, z3->solver, mentioned & ~question->fixed, point);
    Z3_solver_pop(t.z3, z3->solver, 1);
    sp_map_clear(&t.known);
    return found ? SP_ANSWER_FOUND : result == Z3_L_FALSE ? SP_ANSWER_NONE : SP_ANSWER_STALLED;
}
