// lint-narrow-product and lint-type-size: the multiplications in a size.
#include "analyzer/lint/review.h"

static bool is_sum(const struct sp_expression * expression) {
    return sp_expression_is(expression, SP_FORM_BINARY, "+") || sp_expression_is(expression, SP_FORM_BINARY, "-");
}

static void review_width(const struct sp_review * review, const struct sp_expression * expression, const char * what) {
    expression = sp_expression_value(expression);
    bool is_product = sp_expression_is(expression, SP_FORM_BINARY, "*");
    struct sp_expressions factors = {0};
    size_t n_varying = 0;
    sp_expression_factors(expression, &factors);
    for (size_t i = 0; i < factors.count; i++) {
        n_varying += !factors.items[i]->is_constant && factors.items[i]->bits > 1;
    }
    free((void *) factors.items);
    if (is_product && expression->bits == 32 && n_varying > 1) {
        review->report(review, SP_LINT_NARROW, expression,
                       sp_format("%s of %s is multiplied in 32 bits", what, review->call->name));
        return;
    }
    for (size_t i = 0; (is_product || is_sum(expression)) && i < 2; i++) {
        review_width(review, expression->operands.items[i], what);
    }
}

// A computed tensor is nearly always F32. Weights and caches are reached through members, or come with a type.
static bool may_be_quantized(const struct sp_expression * type) {
    type = sp_expression_value(type);
    if (type->is_constant) {
        return sp_strings_match(SP_STRINGS("GGML_TYPE_*Q[0-9]*", "GGML_TYPE_*FP4"), type->name);
    }
    if (!sp_expression_is(type, SP_FORM_MEMBER, "type") || !type->operands.count) {
        return true;
    }
    const struct sp_expression * tensor = sp_expression_value(type->operands.items[0]);
    bool is_new = sp_starts_with(tensor->name, "ggml_new_tensor") && tensor->operands.count > 1;
    return is_new ? may_be_quantized(tensor->operands.items[1])
                  : tensor->form != SP_FORM_CALL || !sp_starts_with(tensor->name, "ggml_");
}

static bool mentions_blocks(const struct sp_expression * expression) {
    bool found = sp_strings_match(SP_STRINGS("*blck*", "*block*", "*blk*", "QK*", "qk*"), expression->name) ||
                 (expression->value && mentions_blocks(expression->value));
    for (size_t i = 0; !found && expression->form == SP_FORM_BINARY && i < 2; i++) {
        found = mentions_blocks(expression->operands.items[i]);
    }
    return found;
}

static void review_type_size(const struct sp_review * review, const struct sp_expression * expression,
                             const char * what) {
    const struct sp_expression * value = sp_expression_value(expression);
    for (size_t i = 0; is_sum(value) && i < 2; i++) {
        review_type_size(review, value->operands.items[i], what);
    }
    struct sp_expressions factors = {0};
    sp_expression_factors(value, &factors);
    for (size_t i = 0; factors.count > 1 && !mentions_blocks(expression) && i < factors.count; i++) {
        const struct sp_expression * factor = factors.items[i];
        if (sp_expression_is(factor, SP_FORM_CALL, "ggml_type_size") && factor->operands.count == 1 &&
            may_be_quantized(factor->operands.items[0])) {
            review->report(review, SP_LINT_TYPE_SIZE, value,
                           sp_format("%s of %s is ggml_type_size times a count, for a type that may be quantized", what,
                                     review->call->name));
        }
    }
    free((void *) factors.items);
}

void sp_review_products(const struct sp_review * review) {
    const struct sp_expression * call = review->call;
    for (size_t i = 0; i < review->view.n_bytes; i++) {
        review_width(review, review->view.bytes[i], sp_view_argument_name(&review->view, i));
        review_type_size(review, review->view.bytes[i], sp_view_argument_name(&review->view, i));
    }
    bool copies = sp_strings_match(SP_STRINGS("ggml_backend_tensor_[gs]et", "ggml_backend_tensor_[gs]et_async",
                                              "ggml_backend_tensor_memset"),
                                   call->name) &&
                  call->operands.count >= 4;
    for (size_t i = 0; copies && i < 2; i++) {
        review_width(review, call->operands.items[call->operands.count - 2 + i], i ? "the size" : "the offset");
    }
    if (sp_strings_match(SP_STRINGS("ggml_new_tensor_1d", "ggml_view_1d"), call->name) && call->operands.count > 2) {
        review_width(review, call->operands.items[2], "the size");
    }
}
