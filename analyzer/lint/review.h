// What the source rules share.
#pragma once

#include "analyzer/lint/expression.h"
#include "analyzer/lint/rules.h"

// A call that takes strides and an offset in bytes, one after the other.
struct sp_view_call {
    const struct sp_expression * parent;
    const struct sp_expression * const * extents; // NULL if another tensor gives them
    const struct sp_expression * const * bytes;   // nb1 and on, then the offset
    size_t n_bytes;
};

struct sp_review {
    const struct sp_expression * call;
    struct sp_view_call view; // with no bytes for any other call
    void (*report)(const struct sp_review * review, enum sp_lint_rule rule, const struct sp_expression * where,
                   const char * message);
    void * context;
};

// "the stride nb2", or "the offset".
const char * sp_view_argument_name(const struct sp_view_call * view, size_t index);

void sp_review_bytes(const struct sp_review * review);
void sp_review_strides(const struct sp_review * review);
void sp_review_products(const struct sp_review * review);
void sp_review_shapes(const struct sp_review * review);
