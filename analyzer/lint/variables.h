// What is known of a function's local variables as it is read from top to bottom.
#pragma once

#include "analyzer/lint/expression.h"

#include <clang-c/Index.h>

struct sp_variable {
    CXCursor declaration;
    const struct sp_expression * value; // may be NULL
    const void * identity;
    bool is_reassigned, is_counter;
    bool escapes; // it may change where no `=` shows that
};

struct sp_variables SP_LIST(struct sp_variable *);
struct sp_cursors SP_LIST(CXCursor);

// The caller frees the items.
struct sp_cursors sp_children_of(CXCursor cursor);
// Past parentheses and casts.
CXCursor sp_cursor_core(CXCursor cursor);
// The variables of a function, with none of them known yet.
struct sp_variables sp_variables_of(CXCursor function);
// For a declaration or a mention. NULL unless it is a local variable or a parameter.
struct sp_variable * sp_variable_at(const struct sp_variables * variables, CXCursor cursor);
void sp_variable_set(struct sp_variable * variable, const struct sp_expression * value);
// Forgets those that the code under `cursor` assigns to, or whose fields it assigns to.
void sp_variables_forget(const struct sp_variables * variables, CXCursor cursor);
