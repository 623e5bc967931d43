// The little of C and C++ that the source rules read. Parentheses and casts are gone, and a local variable is linked to
// the value that it has on every path, if there is one.
#pragma once

#include "base/text.h"

#include <stdint.h>

enum sp_form {
    SP_FORM_OTHER,
    SP_FORM_NUMBER,
    SP_FORM_SIZEOF,
    SP_FORM_NAME,
    SP_FORM_MEMBER,
    SP_FORM_INDEX,
    SP_FORM_CALL,
    SP_FORM_BINARY,
    SP_FORM_CHOICE
};

struct sp_expression {
    enum sp_form form;
    const char * name; // of a variable, a member, a function or an operator; else empty
    struct SP_LIST(const struct sp_expression *) operands;
    const struct sp_expression * value; // of a local variable; may be NULL
    const void * identity;              // the same for the mentions of a variable between which it cannot have changed
    bool is_constant, is_counter, is_size_t;
    int64_t number; // if it is constant
    int bits;       // of an integer, else 0
    int line, column;
    int size; // of the tree under it, through its variables' values
};

struct sp_expressions SP_LIST(const struct sp_expression *);

// Past the variables whose value is known.
const struct sp_expression * sp_expression_value(const struct sp_expression * expression);
bool sp_expression_is(const struct sp_expression * expression, enum sp_form form, const char * name);
bool sp_expressions_equal(const struct sp_expression * a, const struct sp_expression * b);
// The `t` of `t->FIELD[i]`, or NULL. `*axis` is -1 unless i is a constant.
const struct sp_expression * sp_expression_owner(const struct sp_expression * expression, const char * field,
                                                 int * axis);
// Adds the operands of a chain of multiplications, or the expression itself.
void sp_expression_factors(const struct sp_expression * expression, struct sp_expressions * factors);
