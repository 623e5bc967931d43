// The values of an operand that names rows or experts. Only a host that has them can apply this.
#pragma once

#include "rules/ops.h"

struct sp_indexing {
    const struct sp_tensor *ids, *table; // NULL if the node has none, or is empty
    int64_t end;
};

struct sp_indexing sp_indexing_of(const struct sp_tensor * node);
struct sp_violation sp_index_violation(struct sp_indexing indexing);
// `data` is that of the ids.
bool sp_indices_are_in_range(struct sp_indexing indexing, const void * data);
