// What an older supports_op did not test, and what the kernel then did with such a node.
#include "rules/backend.h"
#include "rules/backends/cuda/cuda.h"

#include <string.h>

static const struct {
    const char * op;
    enum sp_change change; // from which on it tests the row's `cuda_takes`
    uint8_t types;         // of the first operand, that it took until then; 0 for any
} untested[] = {
    {"NORM", SP_CHANGE_NORM_TAKES_STRIDES, 0},         {"RMS_NORM", SP_CHANGE_NORM_TAKES_STRIDES, 0},
    {"L2_NORM", SP_CHANGE_NORM_TAKES_STRIDES, 0},      {"MUL_MAT", SP_CHANGE_CUBLAS_TAKES_STRIDES, 0},
    {"MUL_MAT_ID", SP_CHANGE_CUBLAS_TAKES_STRIDES, 0}, {"REPEAT", SP_CHANGE_REPEAT_TESTS_TYPE, SP_FLOATS},
    {"CONV_2D_DW", SP_CHANGE_DEPTHWISE_TESTS_TYPE, 0}, {"CONV_2D", SP_CHANGE_CONVOLUTION_TESTS_LAYOUT, 0},
    {"IM2COL", SP_CHANGE_CONVOLUTION_TESTS_LAYOUT, 0}, {"IM2COL_3D", SP_CHANGE_CONVOLUTION_TESTS_LAYOUT, 0},
    {"ROLL", SP_CHANGE_ROLL_TESTS_LAYOUT, SP_F32},
};

bool sp_cuda_took_untested(const struct sp_check * check, const struct sp_tensor * node) {
    for (size_t i = 0; check->target->missing && i < sizeof untested / sizeof *untested; i++) {
        if (!sp_target_has(check->target, untested[i].change) && strcmp(node->op, untested[i].op) == 0) {
            return !untested[i].types || sp_tensor_is_a(node->sources[0], untested[i].types);
        }
    }
    return false;
}

static bool check_read_as_packed(const struct sp_check * check, bool holds, const struct sp_tensor * operand) {
    return SP_REQUIRE_SILENTLY(check, holds, CUDA_LAYOUT, "the kernel reads its operand as if it were contiguous",
                               {"operand", operand});
}

bool sp_cuda_untested(const struct sp_check * check, const struct sp_tensor * node) {
    enum { IS_2D = 6 };
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    if (sp_tensor_has_op(node, "REPEAT") || sp_tensor_has_op(node, "CONV_2D_DW")) {
        return sp_needs_check(check, sp_op_find(node->op)->cuda_takes, node, SP_RULE_CUDA_TYPE, SP_RULE_CUDA_LAYOUT);
    }
    if (sp_tensor_has_op(node, "CONV_2D")) {
        return SP_REQUIRE(check, sp_tensor_is_contiguous(a), CUDA_LAYOUT, "the kernel needs a contiguous operand",
                          {"kernel", a}) &&
               check_read_as_packed(check, sp_tensor_is_contiguous(b), b);
    }
    if (sp_tensor_has_op(node, "IM2COL")) {
        return check_read_as_packed(check, sp_tensor_is_packed(b, 0, node->op_params[IS_2D] ? 2 : 1), b);
    }
    return !sp_tensor_has_op(node, "ROLL") || check_read_as_packed(check, sp_tensor_is_contiguous(a), a);
}
