// Convolutions that have kernels of their own.
#include "rules/contracts/building.h"

// The integers are the strides, the paddings and the dilations, `rank` of each.
static struct sp_tensor * convolve(struct sp_call * call, int rank, struct sp_type type, int64_t channels,
                                   int64_t batch) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    const int64_t * n = call->integers;
    int64_t ne[SP_DIMS] = {0, 0, channels, batch};
    for (int i = 0; i < rank; i++) {
        SP_ASSERT(call, n[i] != 0, ARGUMENT, "a convolution's stride is 0", {"input", input});
        ne[i] = sp_convolved_size(input->ne[i], kernel->ne[i], n[i], n[rank + i], n[2 * rank + i]);
    }
    return sp_make_tensor(call, type, ne);
}

static struct sp_tensor * conv_2d(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    SP_ASSERT(call, kernel->ne[2] == input->ne[2], OPERAND_SHAPE, "the kernel and the input differ in their channels",
              {"kernel", kernel}, {"input", input});
    return convolve(call, 2, input->type, kernel->ne[3], input->ne[3]);
}

static struct sp_tensor * conv_3d(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    int64_t channels = call->integers[9], batch = call->integers[10], outputs = call->integers[11];
    SP_ASSERT(call, (kernel->ne[3] == channels * outputs) & (input->ne[3] == channels * batch), OPERAND_SHAPE,
              "the kernel and the input differ in their channels", {"kernel", kernel}, {"input", input});
    return convolve(call, 3, sp_f32, 0, outputs * batch);
}

// An input with its channels innermost gives a result of the same order.
static struct sp_tensor * conv_2d_depthwise(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    SP_ASSERT(call, (kernel->ne[2] == 1) & (kernel->ne[3] == input->ne[2]), OPERAND_SHAPE,
              "a depthwise kernel has one plane for each channel", {"kernel", kernel}, {"input", input});
    struct sp_tensor * result = convolve(call, 2, input->type, input->ne[2], input->ne[3]);
    if (result && sp_tensor_has_channels_first(input)) {
        SP_ASSERT(call, input->type.block == 1, OPERAND_TYPE, "channels cannot be innermost in a quantized input",
                  {"input", input});
        result->nb[0] = (uint64_t) result->ne[2] * input->type.size;
        result->nb[1] = (uint64_t) result->ne[0] * result->nb[0];
        result->nb[2] = input->type.size;
    }
    return result;
}

static struct sp_tensor * conv_transpose_1d(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    SP_ASSERT(call, sp_tensor_has_rank(input, 2) & sp_tensor_has_rank(kernel, 3) & (kernel->ne[2] == input->ne[1]),
              OPERAND_SHAPE, "the kernel and the input differ in their channels", {"kernel", kernel}, {"input", input});
    SP_ASSERT(call, (call->integers[1] == 0) & (call->integers[2] == 1), ARGUMENT,
              "a transposed convolution takes no padding or dilation", {"input", input});
    return sp_make_tensor(call, sp_f32,
                          SP_SHAPE((input->ne[0] - 1) * call->integers[0] + kernel->ne[0], kernel->ne[1], 1, 1));
}

static struct sp_tensor * conv_transpose_2d(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    int64_t stride = call->integers[0];
    SP_ASSERT(call, kernel->ne[3] == input->ne[2], OPERAND_SHAPE, "the kernel and the input differ in their channels",
              {"kernel", kernel}, {"input", input});
    return sp_make_tensor(call, sp_f32,
                          SP_SHAPE((input->ne[0] - 1) * stride + kernel->ne[0],
                                   (input->ne[1] - 1) * stride + kernel->ne[1], kernel->ne[2], input->ne[3]));
}

static struct sp_tensor * columns_to_signal(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t stride = call->integers[0], channels = call->integers[1], padding = call->integers[2];
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "col2im needs contiguous columns", {"a", a});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_FLOATS), OPERAND_TYPE, "col2im needs floats", {"a", a});
    SP_ASSERT(call, (stride > 0) & (channels > 0) & (padding >= 0), ARGUMENT,
              "col2im's stride and channels must be positive", {"a", a});
    int64_t length = (a->ne[1] - 1) * stride + a->ne[0] / channels - (int32_t) (2 * padding);
    SP_ASSERT(call, sp_tensor_has_rank(a, 2) & (a->ne[0] % channels == 0) & (a->ne[0] > 0) & (length > 0),
              OPERAND_SHAPE, "a column is a whole kernel for each channel, and the result is not empty", {"a", a});
    return sp_make_tensor(call, a->type, SP_SHAPE(length, channels, 1, 1));
}

const struct sp_contract sp_direct_convolution_contracts[] = {
    {"conv_2d_direct", "cttiiiiii", conv_2d, 0},
    {"conv_3d_direct", "cttiiiiiiiiiiii", conv_3d, 0},
    {"conv_2d_dw_direct", "cttiiiiii", conv_2d_depthwise, 0},
    {"conv_transpose_1d", "cttiii", conv_transpose_1d, 0},
    {"conv_transpose_2d_p0", "ctti", conv_transpose_2d, 0},
    {"col2im_1d", "ctiii", columns_to_signal, 0},
    {0},
};
