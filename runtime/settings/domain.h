// The values that a parameter may take, as users write them: V, LO..HI, or a list of those with commas.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SP_MAX_SPANS = 256, SP_DOMAIN_PROBLEM_SIZE = 2048 };

struct sp_span {
    int64_t lo, hi;
};

// In rising order, with a gap between neighbours.
struct sp_domain {
    size_t count;
    struct sp_span spans[SP_MAX_SPANS];
};

// `labels` is NULL for a number. A label's value is its index; true, on, yes and 1 name each other, as do their
// opposites. On failure `problem` says why.
bool sp_domain_parse(const char * text, const char * const * labels, struct sp_domain * domain,
                     char problem[SP_DOMAIN_PROBLEM_SIZE]);
int64_t sp_domain_nearest(const struct sp_domain * domain, int64_t value);
