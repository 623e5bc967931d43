#include "analyzer/lint/expression.h"

const struct sp_expression * sp_expression_value(const struct sp_expression * expression) {
    while (expression->value) {
        expression = expression->value;
    }
    return expression;
}

bool sp_expression_is(const struct sp_expression * expression, enum sp_form form, const char * name) {
    return expression->form == form && sp_equal(expression->name, name);
}

bool sp_expressions_equal(const struct sp_expression * a, const struct sp_expression * b) {
    a = sp_expression_value(a);
    b = sp_expression_value(b);
    if (a == b || (a->is_constant && b->is_constant)) {
        return a->number == b->number;
    }
    bool same = sp_expression_is(a, b->form, b->name) && a->form != SP_FORM_OTHER && a->identity == b->identity &&
                a->operands.count == b->operands.count;
    for (size_t i = 0; same && i < a->operands.count; i++) {
        same = sp_expressions_equal(a->operands.items[i], b->operands.items[i]);
    }
    return same;
}

const struct sp_expression * sp_expression_owner(const struct sp_expression * expression, const char * field,
                                                 int * axis) {
    expression = sp_expression_value(expression);
    const struct sp_expression * array = expression->form == SP_FORM_INDEX ? expression->operands.items[0] : NULL;
    if (!array || !sp_expression_is(array, SP_FORM_MEMBER, field) || !array->operands.count) {
        return NULL;
    }
    *axis = expression->operands.items[1]->is_constant ? (int) expression->operands.items[1]->number : -1;
    return array->operands.items[0];
}

void sp_expression_factors(const struct sp_expression * expression, struct sp_expressions * factors) {
    const struct sp_expression * value = sp_expression_value(expression);
    if (sp_expression_is(value, SP_FORM_BINARY, "*")) {
        sp_expression_factors(value->operands.items[0], factors);
        sp_expression_factors(value->operands.items[1], factors);
    } else {
        SP_PUSH(factors, value);
    }
}
