// lint-bytes: works out whether an argument counts elements or bytes.
#include "analyzer/lint/review.h"

enum unit { PLAIN, ELEMENTS, UNKNOWN, BYTES, MIXED }; // in a product, a later one outranks an earlier

static bool is_extent(const struct sp_view_call * view, const struct sp_expression * expression) {
    bool found = false;
    for (size_t i = 0; !found && view->extents && i < view->n_bytes; i++) {
        struct sp_expressions factors = {0};
        sp_expression_factors(view->extents[i], &factors);
        for (size_t j = 0; j < factors.count; j++) {
            found |= sp_expressions_equal(factors.items[j], expression);
        }
        free((void *) factors.items);
    }
    return found;
}

static enum unit unit_of(const struct sp_view_call * view, const struct sp_expression * expression);

static bool may_be_element_size(const struct sp_expression * expression) {
    expression = sp_expression_value(expression);
    return expression->is_constant && (expression->number == 2 || expression->number == 4);
}

static bool is_named_like_count(const struct sp_expression * expression) {
    return !sp_strings_match(SP_STRINGS("*byte*", "*size*"), expression->name) &&
           (sp_starts_with(expression->name, "n_") || (expression->value && is_named_like_count(expression->value)));
}

static enum unit unit_of_operation(const struct sp_view_call * view, const struct sp_expression * expression) {
    const struct sp_expression * const * operands = expression->operands.items + (expression->form == SP_FORM_CHOICE);
    enum unit a = unit_of(view, operands[0]), b = unit_of(view, operands[1]), larger = a > b ? a : b;
    if (sp_equal(expression->name, "*")) {
        bool may_be_scaled =
            (a == PLAIN && may_be_element_size(operands[0])) || (b == PLAIN && may_be_element_size(operands[1]));
        if ((larger == ELEMENTS && may_be_scaled) || (larger == MIXED && (a == BYTES || b == BYTES))) {
            return UNKNOWN;
        }
        return larger;
    }
    if (sp_equal(expression->name, "/") && b <= ELEMENTS) {
        return a;
    }
    bool is_sum = sp_equal(expression->name, "+") || sp_equal(expression->name, "-");
    if (is_sum && larger == BYTES && (a == ELEMENTS || b == ELEMENTS)) {
        return MIXED;
    }
    if (is_sum || (expression->form == SP_FORM_CHOICE && (a == b || a == PLAIN || b == PLAIN))) {
        return larger;
    }
    return UNKNOWN;
}

static enum unit unit_of(const struct sp_view_call * view, const struct sp_expression * expression) {
    const struct sp_expression * value = sp_expression_value(expression);
    int axis = 0;
    if (value->form == SP_FORM_SIZEOF || sp_expression_owner(value, "nb", &axis) ||
        sp_strings_match(SP_STRINGS("ggml_*_size", "ggml_nbytes*", "view_offs"), value->name)) {
        return sp_equal(value->name, "ggml_blck_size") ? ELEMENTS : BYTES;
    }
    enum unit unit = UNKNOWN;
    if (value->form == SP_FORM_BINARY || value->form == SP_FORM_CHOICE) {
        unit = unit_of_operation(view, value);
    } else if (value->is_constant || value->is_counter) {
        unit = PLAIN;
    }
    bool counts = sp_expression_owner(value, "ne", &axis) ||
                  sp_strings_match(SP_STRINGS("ggml_nelements", "ggml_nrows"), value->name) ||
                  is_named_like_count(expression) ||
                  (!value->is_constant && !value->is_size_t && is_extent(view, value));
    return unit <= UNKNOWN && counts ? ELEMENTS : unit;
}

static bool holds_bytes(const struct sp_expression * tensor) {
    tensor = sp_expression_value(tensor);
    return sp_starts_with(tensor->name, "ggml_new_tensor") && tensor->operands.count > 1 &&
           sp_equal(sp_expression_value(tensor->operands.items[1])->name, "GGML_TYPE_I8");
}

void sp_review_bytes(const struct sp_review * review) {
    const struct sp_view_call * view = &review->view;
    for (size_t i = 0; i < view->n_bytes && !holds_bytes(view->parent); i++) {
        enum unit unit = unit_of(view, view->bytes[i]);
        const struct sp_expression * extent =
            view->extents && i + 1 < view->n_bytes ? sp_expression_value(view->extents[i + 1]) : NULL;
        if ((unit == ELEMENTS || unit == MIXED) && !(extent && extent->is_constant && extent->number == 1)) {
            review->report(review, SP_LINT_BYTES, view->bytes[i],
                           sp_format("%s of %s %s, where ggml wants bytes", sp_view_argument_name(view, i),
                                     review->call->name,
                                     unit == MIXED ? "adds a count of elements" : "is a count of elements"));
        }
    }
}
