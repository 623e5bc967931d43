#include "model.h"

#include <ggml.h>
#include <shapeproof.h>
#ifndef GGUF_MAGIC // which this fork still has in ggml.h
#include <gguf.h>
#endif

#include <array>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace {

// They differ from each other, so that a swapped axis shows.
constexpr int64_t n_vocab = 352, n_embd = 384, n_ff = 640, n_layer = 2, n_head = 6, n_head_kv = 2, head_size = 128,
                  n_expert = 10, n_ff_expert = 96;

void add_keys(gguf_context * header, const std::string & arch, bool has_experts) {
    const auto set = [&](const char * key, int64_t value) {
        gguf_set_val_u32(header, (arch + key).c_str(), static_cast<uint32_t>(value));
    };
    gguf_set_val_str(header, "general.architecture", arch.c_str());
    gguf_set_val_str(header, "tokenizer.ggml.model", "no_vocab");
    gguf_set_val_f32(header, (arch + ".attention.layer_norm_rms_epsilon").c_str(), 1e-5F);
    set(".vocab_size", n_vocab);
    set(".context_length", 131072);
    set(".embedding_length", n_embd);
    set(".feed_forward_length", n_ff);
    set(".block_count", n_layer);
    set(".attention.head_count", n_head);
    set(".attention.head_count_kv", n_head_kv);
    set(".attention.key_length", head_size);
    set(".attention.value_length", head_size);
    set(".rope.dimension_count", head_size);
    if (has_experts) {
        set(".expert_count", n_expert);
        set(".expert_used_count", 3);
        set(".expert_feed_forward_length", n_ff_expert);
    }
}

// Returns the size of their data.
size_t add_tensors(gguf_context * header, bool norms_heads, bool has_experts) {
    ggml_context * pool = ggml_init({size_t{1} << 20, nullptr, true});
    size_t size = 0;
    const auto add = [&](const std::string & name, const std::vector<int64_t> & extents) {
        ggml_tensor * tensor = ggml_new_tensor(pool, extents.size() == 1 ? GGML_TYPE_F32 : GGML_TYPE_F16,
                                               static_cast<int>(extents.size()), extents.data());
        gguf_add_tensor(header, ggml_set_name(tensor, (name + ".weight").c_str()));
        size += GGML_PAD(ggml_nbytes(tensor), GGUF_DEFAULT_ALIGNMENT);
    };
    add("token_embd", {n_embd, n_vocab});
    add("output_norm", {n_embd});
    add("output", {n_embd, n_vocab});
    for (int i = 0; i < n_layer; i++) {
        const std::string layer = "blk." + std::to_string(i) + ".";
        add(layer + "attn_norm", {n_embd});
        add(layer + "attn_q", {n_embd, n_head * head_size});
        add(layer + "attn_k", {n_embd, n_head_kv * head_size});
        add(layer + "attn_v", {n_embd, n_head_kv * head_size});
        add(layer + "attn_output", {n_head * head_size, n_embd});
        add(layer + "ffn_norm", {n_embd});
        if (norms_heads) {
            add(layer + "attn_q_norm", {head_size});
            add(layer + "attn_k_norm", {head_size});
        }
        if (has_experts) {
            add(layer + "ffn_gate_inp", {n_embd, n_expert});
            add(layer + "ffn_gate_exps", {n_embd, n_ff_expert, n_expert});
            add(layer + "ffn_up_exps", {n_embd, n_ff_expert, n_expert});
            add(layer + "ffn_down_exps", {n_ff_expert, n_embd, n_expert});
        } else {
            add(layer + "ffn_gate", {n_embd, n_ff});
            add(layer + "ffn_up", {n_embd, n_ff});
            add(layer + "ffn_down", {n_ff, n_embd});
        }
    }
    return size;
}

} // namespace

std::string write_model() {
    const std::array<const char *, 4> names = {"llama", "qwen3", "qwen3moe"};
    const std::string arch = names.at(static_cast<size_t>(sp_choice("arch", names.data())));
    gguf_context * header = gguf_init_empty();
    add_keys(header, arch, arch == "qwen3moe");
    const size_t data_size = add_tensors(header, arch != "llama", arch == "qwen3moe");
    std::vector<char> bytes(gguf_get_meta_size(header));
    gguf_get_meta_data(header, bytes.data());
    const int file = memfd_create("model", 0);
    if (file < 0 || write(file, bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size()) ||
        ftruncate(file, static_cast<off_t>(bytes.size() + data_size)) != 0) {
        sp_undecided("no file can be made in memory");
    }
    return "/proc/self/fd/" + std::to_string(file);
}
