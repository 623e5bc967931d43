// Changes to ggml that made a rule stricter or looser, and three ways to tell whether a ggml has them.
#pragma once

#include <stdbool.h>

enum sp_change {
    SP_CHANGE_GET_ROWS_USES_GRID_X,
    SP_CHANGE_DISPATCH_TESTS_STRIDES,
    SP_CHANGE_COPY_IS_64_BIT,
    SP_CHANGE_GATHER_LOOPS_OVER_ROWS,
    SP_CHANGE_MASK_OFFSET_IS_64_BIT,
    SP_CHANGE_NORM_TAKES_STRIDES,
    SP_CHANGE_MASK_SCAN_IS_64_BIT,
    SP_CHANGE_CUBLAS_TAKES_STRIDES,
    SP_CHANGE_IM2COL_TAKES_ANY_KERNEL,
    SP_CHANGE_GRADIENTS_TAKE_F16,
    SP_CHANGE_CONCAT_TAKES_GAPS,
    SP_CHANGE_MMVF_SWAPS_OPERANDS,
    SP_CHANGE_CONCAT_COUNTS_BLOCKS,
    SP_CHANGE_MMVQ_TAKES_FOUR_ROWS,
    SP_CHANGE_SSM_CONV_TAKES_15,
    SP_CHANGE_ARITHMETIC_IS_UNSIGNED,
    SP_CHANGE_TRANSPOSE_TAKES_ANY_SIZE,
    SP_CHANGE_OUT_PROD_TAKES_POINTERS,
    SP_CHANGE_CONCAT_TAKES_SCALARS,
    SP_CHANGE_REPEAT_TESTS_TYPE,
    SP_CHANGE_ROW_GRADIENTS_LOOP,
    SP_CHANGE_WIDE_HEADS_TAKE_PAIRS,
    SP_CHANGE_DEPTHWISE_TESTS_TYPE,
    SP_CHANGE_GET_ROWS_TAKES_K_QUANTS,
    SP_CHANGE_CONVOLUTION_TESTS_LAYOUT,
    SP_CHANGE_ROLL_TESTS_LAYOUT,
    SP_N_CHANGES
};

_Static_assert(SP_N_CHANGES <= 32, "a target has a bit for each");

struct sp_change_record {
    const char * name;    // no part of another's
    const char * date;    // the first day that has it
    const char * version; // the first release that has it
    long pull_request;    // of llama.cpp
    // In a source tree, a function with the tokens of `sign` shows one side of it, and else one with those of
    // `otherwise`
    // the other. "..." stands for any tokens, and "|" divides alternatives. No function is known by its name.
    const char *file, *sign;
    bool is_sign_of_old;
    const char * otherwise;
    const char * before; // what held until then
};

extern const struct sp_change_record sp_changes[SP_N_CHANGES];
