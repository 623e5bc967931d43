#include "text_model.h"

#include <mtmd-helper.h>
#include <shapeproof.h>

namespace {

projector opened;
int32_t width;          // of an embedding
bool knows_input_width; // an older tree has only llama_model_n_embd, which is that
char anything;          // what the opaque pointers point at

struct {
    const float * embeddings;
    int64_t n_done, n_batch;
} expected;

// A newer tree takes a callback too.
template <typename... Arguments>
auto call_helper(int /*preferred*/, Arguments... arguments) -> decltype(mtmd_helper_decode_image_chunk(arguments...)) {
    return mtmd_helper_decode_image_chunk(arguments...);
}

template <typename... Arguments> int32_t call_helper(long /*otherwise*/, Arguments... arguments) {
    return mtmd_helper_decode_image_chunk(arguments..., nullptr, nullptr);
}

} // namespace

extern "C" {

int sp_mtmd_note_width(int n_embd) {
    width = n_embd;
    return n_embd;
}

// NOLINTBEGIN(readability-named-parameter)
int32_t llama_model_n_embd_inp(const llama_model *) {
    knows_input_width = true;
    return width;
}

int32_t llama_model_n_embd(const llama_model *) {
    return knows_input_width ? width / (1 + opened.n_deepstack) : width;
}

llama_rope_type llama_model_rope_type(const llama_model *) {
    return opened.has_mrope ? LLAMA_ROPE_TYPE_MROPE : LLAMA_ROPE_TYPE_NORM;
}

const llama_model * llama_get_model(const llama_context *) {
    return reinterpret_cast<const llama_model *>(&anything);
}

const llama_vocab * llama_model_get_vocab(const llama_model *) {
    return reinterpret_cast<const llama_vocab *>(&anything);
}

int32_t llama_vocab_n_tokens(const llama_vocab *) {
    return 0;
}

int32_t llama_tokenize(const llama_vocab *, const char *, int32_t, llama_token *, int32_t, bool, bool) {
    return 0;
}

void llama_set_causal_attn(llama_context *, bool) {}

int32_t llama_decode(llama_context *, llama_batch batch) {
    GGML_ASSERT(batch.n_tokens > 0 && batch.n_tokens <= expected.n_batch && "a batch has 1 to n_batch tokens");
    GGML_ASSERT(batch.embd == expected.embeddings + expected.n_done * width &&
                "a batch starts at the next token's embedding");
    expected.n_done += batch.n_tokens;
    return 0;
}
// NOLINTEND(readability-named-parameter)

} // extern "C"

// The first try shows which width the projector needs.
mtmd_context * open_projector(const projector & file, const mtmd_context_params & params) {
    opened = file;
    // NOLINTNEXTLINE(misc-const-correctness): the caller changes it
    mtmd_context * context = mtmd_init_from_file(file.path.c_str(), llama_get_model(nullptr), params);
    return context || !width ? context : mtmd_init_from_file(file.path.c_str(), llama_get_model(nullptr), params);
}

void decode_chunk(mtmd_context * context, const mtmd_input_chunk * chunk, int32_t n_batch) {
    llama_pos n_past = 0;
    expected = {mtmd_get_output_embd(context), 0, n_batch};
    const int32_t status = call_helper(0, context, reinterpret_cast<llama_context *>(&anything), chunk,
                                       mtmd_get_output_embd(context), 0, 0, n_batch, &n_past);
    GGML_ASSERT(status == 0 && expected.n_done == static_cast<int64_t>(mtmd_input_chunk_get_n_tokens(chunk)) &&
                "each token is decoded");
}
