#include "add_ons.h"

#include "../../shared/sparse_file.h"
#include "attempt.h"
#include "model.h"
#include "versions.h"

#include <shapeproof.h>

namespace {

const gguf_context * describe_adapter(const llama_model * model, const tensor_list & tensors, bool everywhere) {
    constexpr int64_t rank = 8;
    char arch[64] = "";
    llama_model_meta_val_str(model, "general.architecture", arch, sizeof arch);
    gguf_context * header = gguf_init_empty();
    gguf_set_val_str(header, "general.type", "adapter");
    gguf_set_val_str(header, "general.architecture", arch);
    gguf_set_val_str(header, "adapter.type", "lora");
    gguf_set_val_f32(header, "adapter.lora.alpha", rank);
    for (const auto & [name, weight] : tensors) {
        if (ggml_n_dims(weight) < 2 || (!everywhere && name.find("blk.") == std::string::npos) ||
            name.size() + sizeof ".lora_a" > GGML_MAX_NAME || name.find("lora_") != std::string::npos ||
            gguf_find_tensor(header, (name + ".lora_a").c_str()) >= 0) {
            continue;
        }
        const int64_t * ne = weight->ne;
        const bool is_table =
            name.find("token_embd.weight") != std::string::npos; // whose halves are the other way round
        for (const ggml_tensor & half :
             {describe_tensor(name + ".lora_a", GGML_TYPE_F16,
                              {is_table ? rank : ne[0], is_table ? ne[1] : rank, ne[2]}),
              describe_tensor(name + ".lora_b", GGML_TYPE_F16, {rank, ne[is_table ? 0 : 1], ne[2]})}) {
            gguf_add_tensor(header, &half);
        }
    }
    return header;
}

[[maybe_unused]] llama_sampler * make_chain(const llama_model * model) {
    const llama_logit_bias bias = {0, -1};
    llama_sampler * chain = llama_sampler_chain_init(llama_sampler_chain_default_params());
    for (llama_sampler * link :
         {llama_sampler_init_logit_bias(llama_vocab_n_tokens(llama_model_get_vocab(model)), 1, &bias),
          llama_sampler_init_top_k(40), llama_sampler_init_top_p(0.95F, 0), llama_sampler_init_min_p(0.05F, 0),
          llama_sampler_init_temp_ext(0.8F, 0.1F, 1), llama_sampler_init_dist(1)}) {
        llama_sampler_chain_add(chain, link);
    }
    return chain;
}

template <typename Entry> void make_chains(Entry *& entries, uint32_t count, const llama_model * model) {
    entries = new Entry[count];
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = {static_cast<llama_seq_id>(i), make_chain(model)};
    }
}

} // namespace

std::vector<llama_adapter_lora *> make_adapters(llama_model * model, size_t count, bool everywhere,
                                                const std::string & save_as) {
    const tensor_list & tensors = tensors_of(model);
    const sparse_file file;
    const std::string problem = attempt([&] {
        const gguf_context * header = describe_adapter(model, tensors, everywhere);
        write_sparse(header, file.path());
        save_sparse(header, save_as);
    });
    std::vector<llama_adapter_lora *> adapters(count);
    for (llama_adapter_lora *& adapter : adapters) {
        adapter = problem.empty() ? llama_adapter_lora_init(model, file.path().c_str()) : nullptr;
        if (!adapter) {
            sp_undecided(("llama.cpp cannot load the synthetic LoRA adapter " + problem).c_str());
        }
    }
    return adapters;
}

void apply_adapters(llama_context * context, std::vector<llama_adapter_lora *> adapters) {
    std::vector<float> scales(adapters.size(), 1);
    if (IF_PRESENT(context, llama_set_adapters_lora(it, adapters.data(), adapters.size(), scales.data()))) {
        return;
    }
    for ([[maybe_unused]] llama_adapter_lora * adapter : adapters) {
        if (!IF_PRESENT(context, llama_set_adapter_lora(it, adapter, 1))) {
            sp_undecided("this tree has no known function that sets a LoRA adapter");
        }
    }
}

bool add_samplers(llama_context_params & params, const llama_model * model) {
    return IF_PRESENT(params, (make_chains(it.samplers, it.n_seq_max, model), it.n_samplers = it.n_seq_max));
}
