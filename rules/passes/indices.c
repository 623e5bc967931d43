#include "rules/passes/indices.h"

struct sp_indexing sp_indexing_of(const struct sp_tensor * node) {
    const struct sp_op * op = sp_op_find(node->op);
    const struct sp_tensor * table = op && op->indices.source ? node->sources[op->indices.table] : NULL;
    if (!table || !node->sources[op->indices.source] || sp_tensor_is_empty(node)) {
        return (struct sp_indexing) {0};
    }
    return (struct sp_indexing) {node->sources[op->indices.source], table, table->ne[op->indices.dimension]};
}

struct sp_violation sp_index_violation(struct sp_indexing indexing) {
    return (struct sp_violation) {.rule = SP_RULE_INDEX_RANGE,
                                  .message = "an index that was written into the ids lies outside the table",
                                  .roles = {{"table", indexing.table}, {"ids", indexing.ids}}};
}

bool sp_indices_are_in_range(struct sp_indexing indexing, const void * data) {
    const struct sp_tensor * ids = indexing.ids;
    bool are = true;
    for (int64_t row = 0; row < ids->ne[1] * ids->ne[2] * ids->ne[3]; row++) {
        const char * at = data;
        for (int64_t i = 1, rest = row; i < SP_DIMS; rest /= ids->ne[i++]) {
            at += (uint64_t) (rest % ids->ne[i]) * ids->nb[i];
        }
        for (int64_t i = 0; i < ids->ne[0]; i++, at += ids->nb[0]) {
            int64_t index = ids->type.size == sizeof(int32_t) ? *(const int32_t *) at : *(const int64_t *) at;
            are &= (uint64_t) index < (uint64_t) indexing.end;
        }
    }
    return are;
}
