// lint-constant-shape: applies the contracts to shapes that the source spells out.
//
// A number that is not known is tried with two unrelated values. A size that is the same with both is constant.
#include "analyzer/lint/review.h"

#include "rules/contracts/contract.h"

#include <inttypes.h>
#include <string.h>

struct attempt {
    int64_t guess;
    bool has_guessed;
    struct sp_violation violation; // of the last call that was refused
    const struct sp_expression * refused;
};

static int64_t number_of(struct attempt * attempt, const struct sp_expression * expression) {
    expression = sp_expression_value(expression);
    if (expression->is_constant) {
        return expression->number;
    }
    if (!sp_expression_is(expression, SP_FORM_BINARY, "*") && !sp_expression_is(expression, SP_FORM_BINARY, "+")) {
        attempt->has_guessed = true;
        return attempt->guess;
    }
    int64_t a = number_of(attempt, expression->operands.items[0]),
            b = number_of(attempt, expression->operands.items[1]), result = 0;
    bool overflows =
        *expression->name == '*' ? __builtin_mul_overflow(a, b, &result) : __builtin_add_overflow(a, b, &result);
    attempt->has_guessed |= overflows;
    return overflows ? attempt->guess : result;
}

static const struct sp_type * type_of(const struct sp_expression * expression) {
    const struct sp_type * types[] = {&sp_f32, &sp_f16, &sp_i32, &sp_i64};
    const char * name = sp_expression_value(expression)->name;
    for (size_t i = 0; sp_starts_with(name, "GGML_TYPE_") && i < SP_COUNT(types); i++) {
        if (strcasecmp(name + strlen("GGML_TYPE_"), types[i]->name) == 0) {
            return types[i];
        }
    }
    return NULL;
}

static const struct sp_tensor * tensor_of(struct attempt * attempt, const struct sp_expression * expression);

static bool read_arguments(struct attempt * attempt, const struct sp_expression * expression, const char * signature,
                           struct sp_call * call) {
    size_t n_tensors = 0, n_integers = 0;
    bool is_known = true;
    for (size_t i = 0; is_known && signature[i]; i++) {
        const struct sp_expression * argument = expression->operands.items[i];
        if (signature[i] == 't' || signature[i] == 'o') {
            is_known = (call->tensors[n_tensors++] = tensor_of(attempt, argument)) != NULL;
        } else if (strchr("ilb", signature[i])) {
            // Only an extent is guessed: an axis or a mode would change the meaning of the call.
            is_known = signature[i] == 'l' || sp_expression_value(argument)->is_constant;
            call->integers[n_integers++] = number_of(attempt, argument);
        } else if (signature[i] == 'y' && type_of(argument)) {
            call->type = *type_of(argument);
        } else {
            is_known =
                signature[i] == 'c' ||
                (signature[i] == 'f' && sp_strings_match(SP_STRINGS("ggml_scale*", "ggml_*norm*"), expression->name));
        }
    }
    return is_known;
}

static void keep_violation(const struct sp_violation * violation, void * attempt) {
    ((struct attempt *) attempt)->violation = *violation;
}

// NULL if it is not known, or is refused.
static const struct sp_tensor * tensor_of(struct attempt * attempt, const struct sp_expression * expression) {
    expression = sp_expression_value(expression);
    bool in_place = false;
    const struct sp_contract * contract =
        expression->form == SP_FORM_CALL ? sp_contract_find(expression->name, expression->operands.count, &in_place)
                                         : NULL;
    struct sp_call call = {.in_place = in_place, .variant = contract ? contract->variant : 0, .pool_size = INT64_MAX};
    if (!contract || !read_arguments(attempt, expression, contract->signature, &call)) {
        return NULL;
    }
    struct sp_call * kept = sp_duplicate(&call, 1, sizeof call); // the result lies in it
    struct sp_check check = {&(struct sp_target) {0}, keep_violation, attempt};
    kept->check = &check;
    const struct sp_tensor * result = contract->apply(kept);
    kept->check = NULL;
    attempt->refused = kept->refused ? expression : attempt->refused;
    return result;
}

static bool have_constant_clash(const struct sp_violation * x, const struct sp_violation * y) {
    const struct sp_tensor *a = x->roles[0].tensor, *b = x->roles[1].tensor, *other_a = y->roles[0].tensor,
                           *other_b = y->roles[1].tensor;
    bool clashes = false;
    for (size_t i = 0; a && b && other_a && other_b && x->rule == y->rule && i < SP_DIMS; i++) {
        bool differs =
            x->rule == SP_RULE_MUL_MAT_INNER
                ? !i
                : x->rule == SP_RULE_BROADCAST && !sp_divides(a->ne[i], b->ne[i]) && !sp_divides(b->ne[i], a->ne[i]);
        clashes |= differs && a->ne[i] == other_a->ne[i] && b->ne[i] == other_b->ne[i];
    }
    return clashes;
}

void sp_review_shapes(const struct sp_review * review) {
    struct attempt first = {.guess = 448}, second = {.guess = 2112};
    tensor_of(&first, review->call);
    // An optimiser step asks for ggml_set_param, which is no part of a shape.
    if (!first.refused || first.refused != review->call || sp_starts_with(review->call->name, "ggml_opt_step")) {
        return;
    }
    tensor_of(&second, review->call);
    if (second.refused != review->call ||
        (first.has_guessed && !have_constant_clash(&first.violation, &second.violation))) {
        return;
    }
    char * message = sp_format("%s", first.violation.message);
    for (size_t i = 0; i < SP_MAX_ROLES && first.violation.roles[i].tensor && second.violation.roles[i].tensor; i++) {
        const int64_t *ne = first.violation.roles[i].tensor->ne, *other = second.violation.roles[i].tensor->ne;
        sp_append(&message, "%s %s is [", i ? "," : ":", first.violation.roles[i].name);
        for (size_t j = 0; j < SP_DIMS; j++) {
            sp_append(&message, "%s%s", ne[j] == other[j] ? sp_format("%" PRId64, ne[j]) : "?",
                      j + 1 < SP_DIMS ? ", " : "]");
        }
    }
    review->report(review, SP_LINT_SHAPE, review->call, message);
}
