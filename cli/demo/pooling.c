// The worst-case graph of an embedding server, with the mean-pooling bug of llama.cpp issue 27175.
#include <ggml.h>
#include <shapeproof.h>

#include <stddef.h>

enum { N_EMBD = 2560 };
enum pooling { POOLING_NONE, POOLING_MEAN };

struct batch {
    int64_t n_tokens, n_outputs, n_seqs;
};

static struct batch largest_batch(int64_t n_ubatch, int64_t n_seq_max) {
    struct batch batch = {.n_outputs = n_ubatch, .n_seqs = n_seq_max};
    batch.n_tokens = (n_ubatch + n_seq_max - 1) / n_seq_max * n_seq_max;
#ifdef FIXED
    batch.n_outputs = batch.n_tokens;
#endif
    return batch;
}

static struct ggml_tensor * build(struct ggml_context * ctx, struct batch batch, enum pooling pooling) {
    struct ggml_tensor * hidden = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, N_EMBD, batch.n_tokens);
    struct ggml_tensor * wanted = ggml_new_tensor_1d(ctx, GGML_TYPE_I32, batch.n_outputs);
    struct ggml_tensor * outputs = ggml_set_name(ggml_get_rows(ctx, hidden, wanted), "outputs");
    if (pooling == POOLING_NONE) {
        return outputs;
    }
    struct ggml_tensor * weights = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, batch.n_tokens, batch.n_seqs);
    return ggml_mul_mat(ctx, ggml_cont(ctx, ggml_transpose(ctx, outputs)), ggml_set_name(weights, "mean_weights"));
}

int main(void) {
    int64_t n_ubatch = sp_range("n_ubatch", 1, 8192);
    int64_t n_seq_max = sp_range("n_seq_max", 1, 256);
    int pooling = sp_choice("pooling", (const char *[]) {"none", "mean", NULL});

    struct ggml_context * ctx = ggml_init((struct ggml_init_params) {.mem_size = 1 << 20, .no_alloc = true});
    ggml_build_forward_expand(ggml_new_graph(ctx),
                              build(ctx, largest_batch(n_ubatch, n_seq_max), (enum pooling) pooling));
    ggml_free(ctx);
    return 0;
}
