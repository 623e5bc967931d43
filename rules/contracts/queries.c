// Functions that answer a question about a layout.
#include "rules/contracts/building.h"

enum question {
    ELEMENTS,
    ROWS,
    BYTES,
    PADDED_BYTES,
    ROW_SIZE,
    RANK,
    RANK_0,
    RANK_1,
    RANK_2,
    RANK_3,
    PACKED_FROM_0,
    PACKED_FROM_1,
    PACKED_FROM_2,
    CONTIGUOUS_ROWS,
    CONTIGUOUSLY_ALLOCATED,
    TRANSPOSED,
    PERMUTED,
    EMPTY,
    SAME_SHAPE,
    CAN_REPEAT,
};

static int64_t rank_of(const struct sp_tensor * a) {
    bool four = a->ne[3] > 1;
    bool three = four | (a->ne[2] > 1);
    return 1 + (three | (a->ne[1] > 1)) + three + four;
}

static int64_t answer(const struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    switch ((enum question) call->variant) {
    case ELEMENTS:
        return sp_tensor_elements(a);
    case ROWS:
        return (int64_t) ((uint64_t) a->ne[1] * (uint64_t) a->ne[2] * (uint64_t) a->ne[3]);
    case BYTES:
        return (int64_t) sp_tensor_bytes(a);
    case PADDED_BYTES:
        return (int64_t) ((sp_tensor_bytes(a) + 15) / 16 * 16);
    case ROW_SIZE:
        return (int64_t) sp_row_size(call->type, call->integers[0]);
    case RANK:
        return rank_of(a);
    case RANK_0:
    case RANK_1:
    case RANK_2:
    case RANK_3:
        return sp_tensor_has_rank(a, call->variant - RANK_0);
    case PACKED_FROM_0:
    case PACKED_FROM_1:
    case PACKED_FROM_2:
        return sp_tensor_is_packed(a, call->variant - PACKED_FROM_0, SP_DIMS);
    case CONTIGUOUS_ROWS:
        return sp_tensor_has_contiguous_rows(a);
    case CONTIGUOUSLY_ALLOCATED:
        return sp_tensor_is_contiguously_allocated(a);
    case TRANSPOSED:
        return a->nb[0] > a->nb[1];
    case PERMUTED:
        return (a->nb[0] > a->nb[1]) | (a->nb[1] > a->nb[2]) | (a->nb[2] > a->nb[3]);
    case EMPTY:
        return sp_tensor_is_empty(a);
    case SAME_SHAPE:
        return sp_tensor_same_shape(a, b);
    case CAN_REPEAT:
        return sp_tensor_can_repeat(a, b);
    }
    return 0;
}

static struct sp_tensor * ask(struct sp_call * call) {
    call->answer = answer(call);
    return NULL;
}

const struct sp_contract sp_query_contracts[] = {
    {"nelements", "t", ask, ELEMENTS},
    {"nrows", "t", ask, ROWS},
    {"nbytes", "t", ask, BYTES},
    {"nbytes_pad", "t", ask, PADDED_BYTES},
    {"row_size", "yl", ask, ROW_SIZE},
    {"n_dims", "t", ask, RANK},
    {"is_scalar", "t", ask, RANK_0},
    {"is_vector", "t", ask, RANK_1},
    {"is_matrix", "t", ask, RANK_2},
    {"is_3d", "t", ask, RANK_3},
    {"is_contiguous", "t", ask, PACKED_FROM_0},
    {"is_contiguous_0", "t", ask, PACKED_FROM_0},
    {"is_contiguous_1", "t", ask, PACKED_FROM_1},
    {"is_contiguous_2", "t", ask, PACKED_FROM_2},
    {"is_contiguous_rows", "t", ask, CONTIGUOUS_ROWS},
    {"is_contiguously_allocated", "t", ask, CONTIGUOUSLY_ALLOCATED},
    {"is_transposed", "t", ask, TRANSPOSED},
    {"is_permuted", "t", ask, PERMUTED},
    {"is_empty", "t", ask, EMPTY},
    {"are_same_shape", "tt", ask, SAME_SHAPE},
    {"can_repeat", "tt", ask, CAN_REPEAT},
    {0},
};
