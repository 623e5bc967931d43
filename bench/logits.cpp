// Gives a model seeded weights, decodes three prompts and then single tokens, and writes the logits.
#include "profiles/llama_cpp/harness/versions.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

const std::vector<std::pair<std::string, ggml_tensor *>> & llama_internal_get_tensor_map(const llama_model * model);

namespace {

constexpr int n_sequences = 3, n_prompt = 5;

// Norms lie near 1, and a state's decay below 0, so that no layer blows up or dies out.
void fill(const std::string & name, ggml_tensor * tensor, std::minstd_rand & random) {
    const bool is_norm = name.find("norm") != std::string::npos, is_decay = name.find(".ssm_a") != std::string::npos;
    const float mean = is_norm ? 1.0F : is_decay ? -1.0F : 0.0F;
    const float spread = is_norm || is_decay ? 0.2F : 1.7F / std::sqrt(static_cast<float>(tensor->ne[0]));
    std::vector<float> values(static_cast<size_t>(ggml_nelements(tensor)));
    for (float & value : values) {
        value = mean + spread * (static_cast<float>(random() % 2001) / 1000 - 1);
    }
    if (tensor->type == GGML_TYPE_F32 || tensor->type == GGML_TYPE_F16) {
        ggml_quantize_chunk(tensor->type, values.data(), tensor->data, 0, ggml_nrows(tensor), tensor->ne[0], nullptr);
    }
}

// Leaving out the first sequence moves the states away from the first slot.
void decode(llama_context * context, int first_sequence, int start, int count) {
    llama_batch batch = llama_batch_init(n_sequences * count, 0, 1);
    for (int i = first_sequence * count; i < n_sequences * count; i++, batch.n_tokens++) {
        batch.token[batch.n_tokens] = 10 + (7 * i + start) % 200;
        batch.pos[batch.n_tokens] = start + i % count;
        batch.n_seq_id[batch.n_tokens] = 1;
        batch.seq_id[batch.n_tokens][0] = i / count;
        batch.logits[batch.n_tokens] = 1;
    }
    if (llama_decode(context, batch) != 0) {
        std::exit(1);
    }
    const auto n_logits = static_cast<size_t>(llama_vocab_n_tokens(llama_model_get_vocab(llama_get_model(context))));
    for (int i = 0; i < batch.n_tokens; i++) {
        std::fwrite(llama_get_logits_ith(context, i), sizeof(float), n_logits, stdout);
    }
    llama_batch_free(batch);
}

} // namespace

int main(int argc, char ** argv) {
    llama_log_set([](ggml_log_level, const char *, void *) {}, nullptr);
    llama_model_params loading = llama_model_default_params();
    IF_PRESENT(loading, it.use_extra_bufts = false);
    IF_PRESENT(loading, it.use_mmap = false);
    IF_PRESENT(loading, it.load_mode = decltype(it.load_mode)::LLAMA_LOAD_MODE_NONE);
    llama_model * model = argc == 2 ? llama_model_load_from_file(argv[1], loading) : nullptr;
    if (!model) {
        std::fputs("usage: logits MODEL\n", stderr);
        return 2;
    }
    std::minstd_rand random(1); // NOLINT(cert-msc*): every run must have the same weights
    for (const auto & [name, tensor] : llama_internal_get_tensor_map(model)) {
        fill(name, tensor, random);
    }
    llama_context_params params = llama_context_default_params();
    params.n_ctx = 768;
    params.n_ubatch = 64;
    params.n_seq_max = n_sequences;
    params.n_threads = params.n_threads_batch = 1;
    IF_PRESENT(params, set_number(it.flash_attn_type, 0));
    llama_context * context = llama_init_from_model(model, params);
    if (!context) {
        return 1;
    }
    decode(context, 0, 0, n_prompt);
    decode(context, 1, n_prompt, 1);
    decode(context, 1, n_prompt + 1, 1);
    return 0;
}
