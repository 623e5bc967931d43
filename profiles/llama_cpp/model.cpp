#include "model.h"

#include <gguf.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

namespace {

// The extents differ from each other, so that a swapped axis shows.
constexpr uint32_t n_embd = 256, n_head = 4, n_head_kv = 2, n_ff = 384, n_vocab = 160, n_layer = 2;

class metadata {
  public:
    explicit metadata(const char * name) : arch(name), file(gguf_init_empty()) {
        gguf_set_val_str(file, "general.architecture", name);
        gguf_set_val_str(file, "tokenizer.ggml.model", "no_vocab");
    }

    void count(const char * name, uint32_t value) {
        gguf_set_val_u32(file, key(name).c_str(), value);
    }

    void counts(const char * name, const std::vector<uint32_t> & values) {
        gguf_set_arr_data(file, key(name).c_str(), GGUF_TYPE_UINT32, values.data(), values.size());
    }

    void real(const char * name, float value) {
        gguf_set_val_f32(file, key(name).c_str(), value);
    }

    void flag(const char * name, bool value) {
        gguf_set_val_bool(file, key(name).c_str(), value);
    }

    bool is(std::initializer_list<const char *> names) const {
        return std::find(names.begin(), names.end(), arch) != names.end();
    }

    const std::string arch;
    gguf_context * const file;

  private:
    std::string key(const char * name) const {
        return arch + "." + name;
    }
};

// An architecture reads the keys that it knows, and ignores the rest.
void describe_transformer(metadata & model) {
    model.count("vocab_size", n_vocab);
    model.count("context_length", 1 << 21); // it only decides a warning
    model.count("rope.scaling.original_context_length", 8192);
    model.count("embedding_length", n_embd);
    model.count("block_count", n_layer);
    model.count("feed_forward_length", n_ff);
    model.count("attention.head_count", n_head);
    model.count("attention.head_count_kv", n_head_kv);
    model.count("attention.sliding_window", 512);
    model.count("attention.sliding_window_pattern", 2);
    model.counts("rope.dimension_sections", {8, 12, 12, 0});
    model.real("attention.layer_norm_epsilon", 1e-5F);
    model.real("attention.layer_norm_rms_epsilon", 1e-5F);
    model.real("attention.clamp_kqv", 8);
    model.real("attention.max_alibi_bias", 0);
    model.real("logit_scale", 1);
    model.flag("use_parallel_residual", false);
}

void describe_recurrence(metadata & model) {
    model.count("ssm.conv_kernel", 4);
    model.count("ssm.inner_size", 2 * n_embd);
    model.count("ssm.state_size", 128);
    model.count("ssm.time_step_rank", 4);
    model.count("ssm.group_count", 2);
    model.count("shortconv.l_cache", 3);
    model.count("full_attention_interval", 2);
    // These tell a recurrent layer by its having no KV heads.
    if (model.is({"jamba", "granitehybrid", "lfm2", "lfm2moe"})) {
        model.counts("attention.head_count_kv", {n_head_kv, 0});
    }
}

void describe_experts(metadata & model) {
    model.count("expert_count", 6);
    model.count("expert_used_count", 3);
    model.count("expert_shared_count", 1);
    model.count("expert_feed_forward_length", 96);
    model.count("expert_shared_feed_forward_length", 224);
    model.count("expert_gating_func", 1);
    model.count("leading_dense_block_count", 1);
    model.count("interleave_moe_layer_step", 2);
}

void set_no_data(ggml_tensor * /*tensor*/, void * /*context*/) {}

} // namespace

llama_model * make_synthetic_model(const char * arch, bool allocates) {
    metadata model(arch);
    describe_transformer(model);
    describe_recurrence(model);
    if (model.arch.find("moe") != std::string::npos ||
        model.is({"arctic", "dbrx", "deepseek", "dots1", "gpt-oss", "grok", "qwen3next", "smallthinker"})) {
        describe_experts(model);
    }
    llama_model_params params = llama_model_default_params();
    params.no_alloc = !allocates;
    return llama_model_init_from_user(model.file, set_no_data, nullptr, params);
}
