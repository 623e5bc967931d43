// Convolutions, which ggml builds from im2col and a matrix product.
#include "rules/contracts/building.h"

struct window {
    int64_t stride[2], padding[2], dilation[2];
};

static struct window window_1d(int64_t stride, int64_t padding, int64_t dilation) {
    return (struct window) {{stride}, {padding}, {dilation}};
}

static struct window window_2d(const int64_t * n) {
    return (struct window) {{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}};
}

static struct sp_tensor * make_columns(struct sp_call * call, const struct sp_tensor * kernel,
                                       const struct sp_tensor * image, struct window window, int rank,
                                       struct sp_type type) {
    SP_ASSERT(call, (kernel->ne[rank] == image->ne[rank]) & ((rank == 2) | (image->ne[3] == 1)), OPERAND_SHAPE,
              "the kernel and the input differ in their channels", {"kernel", kernel}, {"input", image});
    int64_t ne[SP_DIMS] = {kernel->ne[rank], 1, image->ne[2], rank == 2 ? image->ne[3] : 1};
    for (int i = 0; i < rank; i++) {
        SP_ASSERT(call, window.stride[i] != 0, ARGUMENT, "a convolution's stride is 0", {"input", image});
        ne[0] *= kernel->ne[i];
        ne[i + 1] =
            sp_convolved_size(image->ne[i], kernel->ne[i], window.stride[i], window.padding[i], window.dilation[i]);
        SP_ASSERT(call, ne[i + 1] > 0, OPERAND_SHAPE, "the input is smaller than the kernel", {"kernel", kernel},
                  {"input", image});
    }
    return sp_with_source(sp_with_source(sp_make_tensor(call, type, ne), 0, kernel), 1, image);
}

static struct sp_tensor * im2col(struct sp_call * call) {
    return make_columns(call, call->tensors[0], call->tensors[1], window_2d(call->integers), call->integers[6] ? 2 : 1,
                        call->type);
}

static struct sp_tensor * multiply_columns(struct sp_call * call, const struct sp_tensor * columns, int rank) {
    const struct sp_tensor * kernel = call->tensors[0];
    const int64_t * ne = columns->ne;
    const struct sp_tensor * rows = sp_make_reshape(call, columns, SP_SHAPE(ne[0], ne[1] * ne[2] * ne[3], 1, 1));
    return sp_make_mul_mat(call, rows, sp_make_reshape(call, kernel, SP_SHAPE(ne[0], kernel->ne[rank + 1], 1, 1)));
}

// Variant 1 pads by half the kernel, and takes no padding argument.
static struct window requested_window_1d(const struct sp_call * call) {
    const int64_t * n = call->integers;
    return call->variant ? window_1d(n[0], (int32_t) (call->tensors[0]->ne[0] / 2), n[1]) : window_1d(n[0], n[1], n[2]);
}

static struct sp_tensor * conv_1d(struct sp_call * call) {
    const struct sp_tensor * kernel = call->tensors[0];
    const struct sp_tensor * columns =
        make_columns(call, kernel, call->tensors[1], requested_window_1d(call), 1, sp_f16);
    if (!columns) {
        return NULL;
    }
    return sp_make_reshape(call, multiply_columns(call, columns, 1),
                           SP_SHAPE(columns->ne[1], kernel->ne[2], columns->ne[2], 1));
}

static struct sp_tensor * conv_1d_depthwise(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    input = sp_make_reshape(call, input, SP_SHAPE(input->ne[0], 1, input->ne[1], input->ne[2]));
    const struct sp_tensor * product =
        sp_make_mul_mat(call, make_columns(call, kernel, input, requested_window_1d(call), 1, sp_f16), kernel);
    return product ? sp_make_reshape(call, product, SP_SHAPE(product->ne[0], product->ne[2], 1, 1)) : NULL;
}

enum { WINDOW_GIVEN, WINDOW_TILES, WINDOW_HALF_PADDED };

static struct sp_tensor * conv_2d(struct sp_call * call) {
    const struct sp_tensor * kernel = call->tensors[0];
    struct window window = window_2d(call->integers);
    if (call->variant == WINDOW_TILES) {
        window = (struct window) {{(int32_t) kernel->ne[0], (int32_t) kernel->ne[1]}, {0, 0}, {1, 1}};
    } else if (call->variant == WINDOW_HALF_PADDED) {
        window = (struct window) {{1, 1}, {(int32_t) (kernel->ne[0] / 2), (int32_t) (kernel->ne[1] / 2)}, {1, 1}};
    }
    const struct sp_tensor * columns = make_columns(call, kernel, call->tensors[1], window, 2, kernel->type);
    if (!columns) {
        return NULL;
    }
    const struct sp_tensor * result =
        sp_make_reshape(call, multiply_columns(call, columns, 2),
                        SP_SHAPE(columns->ne[1], columns->ne[2], columns->ne[3], kernel->ne[3]));
    return sp_make_cont(call, sp_make_permute(call, result, SP_SHAPE(0, 1, 3, 2)));
}

static struct sp_tensor * conv_2d_depthwise(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    const int64_t *k = kernel->ne, *in = input->ne;
    const struct sp_tensor * planes = sp_make_reshape(call, kernel, SP_SHAPE(k[0], k[1], 1, k[2] * k[3]));
    const struct sp_tensor * images = sp_make_reshape(call, input, SP_SHAPE(in[0], in[1], 1, in[2] * in[3]));
    const struct sp_tensor * columns =
        images ? make_columns(call, planes, images, window_2d(call->integers), 2, sp_f16) : NULL;
    if (!columns) {
        return NULL;
    }
    const int64_t * ne = columns->ne;
    const struct sp_tensor * rows = sp_make_reshape(call, columns, SP_SHAPE(ne[0], ne[2] * ne[1], in[2], in[3]));
    const struct sp_tensor * product =
        sp_make_mul_mat(call, sp_make_reshape(call, planes, SP_SHAPE(k[0] * k[1], 1, k[2] * k[3], 1)), rows);
    return sp_make_reshape(call, product, SP_SHAPE(ne[1], ne[2], in[2], in[3]));
}

// The integers are the channels, then three strides, three paddings and three dilations.
static struct sp_tensor * make_columns_3d(struct sp_call * call, struct sp_type type) {
    const struct sp_tensor *kernel = call->tensors[0], *input = call->tensors[1];
    const int64_t * n = call->integers;
    SP_ASSERT(call, (n[0] != 0) & (n[1] != 0) & (n[2] != 0) & (n[3] != 0), ARGUMENT,
              "a convolution's stride or number of channels is 0", {"input", input});
    int64_t ne[SP_DIMS] = {n[0]};
    for (int i = 0; i < 3; i++) {
        ne[0] *= kernel->ne[i];
        ne[i + 1] = sp_convolved_size(input->ne[i], kernel->ne[i], n[1 + i], n[4 + i], n[7 + i]);
        SP_ASSERT(call, ne[i + 1] > 0, OPERAND_SHAPE, "the input is smaller than the kernel", {"kernel", kernel},
                  {"input", input});
    }
    ne[3] *= input->ne[3] / n[0];
    return sp_with_source(sp_with_source(sp_make_tensor(call, type, ne), 0, kernel), 1, input);
}

static struct sp_tensor * im2col_3d(struct sp_call * call) {
    return make_columns_3d(call, call->type);
}

static struct sp_tensor * conv_3d(struct sp_call * call) {
    const struct sp_tensor *kernel = call->tensors[0], *columns = make_columns_3d(call, kernel->type);
    if (!columns) {
        return NULL;
    }
    const int64_t * ne = columns->ne;
    int64_t outputs = kernel->ne[3] / call->integers[0], batch = call->tensors[1]->ne[3] / call->integers[0];
    const struct sp_tensor * rows = sp_make_reshape(call, columns, SP_SHAPE(ne[0], ne[1] * ne[2] * ne[3], 1, 1));
    const struct sp_tensor * result =
        sp_make_mul_mat(call, rows, sp_make_reshape(call, kernel, SP_SHAPE(ne[0], outputs, 1, 1)));
    SP_ASSERT(call, batch != 0, OPERAND_SHAPE, "the input has fewer planes than channels", {"input", call->tensors[1]});
    result = sp_make_reshape(call, result, SP_SHAPE(ne[1] * ne[2], ne[3] / batch, batch, outputs));
    result = sp_make_cont(call, sp_make_permute(call, result, SP_SHAPE(0, 1, 3, 2)));
    return sp_make_reshape(call, result, SP_SHAPE(ne[1], ne[2], ne[3] / batch, outputs * batch));
}

const struct sp_contract sp_convolution_contracts[] = {
    {"im2col", "cttiiiiiiby", im2col, 0},
    {"conv_1d", "cttiii", conv_1d, 0},
    {"conv_1d_ph", "cttii", conv_1d, 1},
    {"conv_1d_dw", "cttiii", conv_1d_depthwise, 0},
    {"conv_1d_dw_ph", "cttii", conv_1d_depthwise, 1},
    {"conv_2d", "cttiiiiii", conv_2d, WINDOW_GIVEN},
    {"conv_2d_sk_p0", "ctt", conv_2d, WINDOW_TILES},
    {"conv_2d_s1_ph", "ctt", conv_2d, WINDOW_HALF_PADDED},
    {"conv_2d_dw", "cttiiiiii", conv_2d_depthwise, 0},
    {"im2col_3d", "cttliiiiiiiiiy", im2col_3d, 0},
    {"conv_3d", "cttliiiiiiiii", conv_3d, 0},
    {0},
};
