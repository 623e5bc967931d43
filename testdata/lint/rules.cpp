// Each line that ends in a rule's name must get that report, and no other line any.
#include <ggml.h>

struct layer {
    ggml_tensor * cache;
    ggml_type type;
    int n_embd, n_head;
};

static void bytes(ggml_context * ctx, ggml_tensor * t, const layer & l, size_t given, int width) {
    ggml_view_1d(ctx, t, 8, t->ne[0] / 2);                     // lint-bytes
    ggml_view_2d(ctx, t, width, t->ne[1], width, 0);           // lint-bytes
    ggml_view_1d(ctx, t, 8, t->nb[1] + l.n_embd);              // lint-bytes
    const size_t offset = l.n_embd;                            // its use is reported
    ggml_acc(ctx, t, t, t->nb[1], t->nb[2], t->nb[3], offset); // lint-bytes
    for (int64_t i = 0; i < 4; i++) {
        ggml_view_1d(ctx, t, 8, i * l.n_embd); // lint-bytes
        ggml_view_1d(ctx, t, 8, i * l.n_embd * ggml_element_size(t));
    }
    ggml_view_1d(ctx, t, 8, 4 * t->ne[0]);
    ggml_view_1d(ctx, t, 8, given);
    ggml_view_2d(ctx, t, 8, 1, l.n_embd, ggml_row_size(t->type, l.n_embd));
    size_t scaled = l.n_embd;
    scaled *= sizeof(float);
    ggml_view_1d(ctx, t, 8, scaled);
    ggml_view_1d(ctx, ggml_new_tensor_1d(ctx, GGML_TYPE_I8, 99), 8, l.n_embd);
}

static void strides(ggml_context * ctx, ggml_tensor * t, ggml_tensor * u) {
    ggml_view_2d(ctx, t, 8, t->ne[1], t->nb[2], 0); // lint-stride-axis
    ggml_view_2d(ctx, t, 8, 4, t->nb[0], 0);        // lint-stride-axis
    ggml_view_2d(ctx, t, 8, t->ne[2], t->nb[2], 0);
    ggml_view_3d(ctx, t, 8, t->ne[1], t->ne[2], t->nb[1], t->nb[1], 0); // lint-stride-axis
    ggml_view_3d(ctx, t, 8, t->ne[1], t->ne[3], t->nb[1], t->nb[2], 0);
    ggml_view_2d(ctx, t, 1, 4, t->nb[0], 0);
    ggml_view_2d(ctx, t, 8, 4, u->nb[1], 0); // lint-stride-tensor
    ggml_tensor * alias = t;
    ggml_view_2d(ctx, alias, 8, 4, t->nb[1], 0);
    const size_t stale = t->nb[1];
    t = ggml_cont(ctx, ggml_transpose(ctx, t));
    ggml_view_2d(ctx, t, 8, 4, stale, 0); // lint-stride-tensor
}

static void products(ggml_context * ctx, ggml_tensor * t, const layer & l, int rows) {
    ggml_view_1d(ctx, t, 8, rows * l.n_embd * sizeof(float)); // lint-narrow-product
    ggml_view_1d(ctx, t, 8, sizeof(float) * rows * l.n_embd);
    ggml_view_1d(ctx, l.cache, 32, ggml_type_size(l.type) * l.n_embd);         // lint-type-size
    ggml_view_1d(ctx, l.cache, 32, ggml_type_size(GGML_TYPE_Q8_0) * l.n_embd); // lint-type-size
    ggml_view_1d(ctx, l.cache, 32, ggml_type_size(l.type) * (l.n_embd / ggml_blck_size(l.type)));
    ggml_view_1d(ctx, t, 32, ggml_type_size(GGML_TYPE_F16) * l.n_embd);
}

void replace(ggml_tensor *& tensor);

static void shapes(ggml_context * ctx, int64_t n, int64_t m, bool wide) {
    constexpr int width = 512;
    ggml_tensor * a = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, width, n);
    ggml_tensor * b = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, width + 3, m);
    ggml_mul_mat(ctx, a, ggml_scale(ctx, b, 0.5F));                         // lint-constant-shape
    ggml_add(ctx, a, b);                                                    // lint-constant-shape
    ggml_reshape_2d(ctx, ggml_new_tensor_1d(ctx, GGML_TYPE_F32, 12), 5, 2); // lint-constant-shape
    ggml_reshape_2d(ctx, ggml_new_tensor_1d(ctx, GGML_TYPE_F32, 12), n, 2);
    ggml_mul_mat(ctx, a, ggml_new_tensor_1d(ctx, GGML_TYPE_F32, m));
    ggml_tensor *c = b, *d = b, *e = b;
    if (wide) {
        c = a;
    }
    replace(d);
    ggml_mul_mat(ctx, a, c);
    ggml_mul_mat(ctx, a, d);
    for (int i = 0; i < n; i++) {
        ggml_mul_mat(ctx, i ? a : b, e);
        e = a;
    }
    ggml_tensor * f = b;
    auto later = [&] { ggml_mul_mat(ctx, a, f); };
    f = a;
    later();
}
