#include "context.h"

#include "../../shared/ask.h"
#include "add_ons.h"
#include "versions.h"

#include <algorithm>
#include <cstdlib>

namespace {

constexpr size_t MANY_ADAPTERS = 24; // as in write_command.c

const std::vector<std::pair<const char *, enum llama_pooling_type>> poolings = {
    {"none", LLAMA_POOLING_TYPE_NONE}, {"mean", LLAMA_POOLING_TYPE_MEAN}, {"cls", LLAMA_POOLING_TYPE_CLS},
    {"last", LLAMA_POOLING_TYPE_LAST}, {"rank", LLAMA_POOLING_TYPE_RANK}, {"model", LLAMA_POOLING_TYPE_UNSPECIFIED}};
const std::vector<std::pair<const char *, int>> flash_modes = {{"off", 0}, {"on", 1}, {"auto", -1}};

template <typename T> std::string label_of(T value, const std::vector<std::pair<const char *, T>> & options) {
    const auto found =
        std::find_if(options.begin(), options.end(), [&](const auto & option) { return option.second == value; });
    return found == options.end() ? std::to_string(value) : found->first;
}

// The choices come before the numbers, since all up to the first range runs only once.
void ask_choices(opened_context & opened, bool predicts_ahead) {
    llama_context_params & params = opened.params;
    const bool wants_unified = choose_flag("kv_unified");
    opened.is_unified = !IF_PRESENT(params, it.kv_unified = wants_unified) || wants_unified; // once, all were
    params.embeddings = choose_flag("embeddings");
    params.pooling_type = choose("pooling", poolings);
    const int flash = choose("flash_attn", flash_modes);
    IF_PRESENT(params, set_number(it.flash_attn_type, flash));
    IF_PRESENT(params, it.flash_attn = flash != 0);
    params.type_k = choose_type("type_k");
    params.type_v = choose_type("type_v");
    const bool swa_full = choose_flag("swa_full");
    IF_PRESENT(params, it.swa_full = swa_full);
    only_if(IF_PRESENT(params, set_number(it.ctx_type, predicts_ahead)) || !predicts_ahead);
    // The trees that read this keep a unified cache without it.
    if (!opened.is_unified) {
        setenv("LLAMA_SET_ROWS", "1", 0);
    }
}

void ask_numbers(opened_context & opened, const loaded_model & loaded, const server_choices & server, bool pins) {
    const auto ask = [&](const char * name, int64_t lo, int64_t hi) {
        return pins ? pinned(ask_count(name, lo, hi)) : ask_count(name, lo, hi);
    };
    llama_context_params & params = opened.params;
    params.n_batch = ask("n_batch", 1, 8192);
    params.n_ubatch = ask("n_ubatch", 1, 8192);
    const int64_t trained = loaded.is_real ? llama_model_n_ctx_train(loaded.model) : 131072;
    params.n_ctx = server.params ? ask("n_ctx", std::min<int64_t>(server.least_context, trained), trained)
                                 : ask("n_ctx", 256, std::max<int64_t>(131072, trained));
    // Without a unified cache, a fork's own loop over the streams may give each value traces of its own.
    params.n_seq_max = ask("n_seq_max", 1, opened.is_unified ? 256 : 8);
    // A tree that lacks one of these fields has no such limit, and no snapshots.
    const uint32_t n_outputs_max = ask("n_outputs_max", 0, 8192), n_rs_seq = ask("n_rs_seq", 0, 16);
    IF_PRESENT(params, opened.n_outputs_max = it.n_outputs_max = n_outputs_max);
    IF_PRESENT(params, it.n_rs_seq = n_rs_seq);
}

} // namespace

opened_context open_context(const loaded_model & loaded, const server_choices & server, bool pins) {
    opened_context opened = {nullptr, server.params ? *server.params : llama_context_default_params(), 0,
                             choose_flag("samplers"), true};
    IF_PRESENT(opened.params, (it.samplers = nullptr, it.n_samplers = 0));
    const std::string lora = choose_label("lora", {"none", "layers", "all", "many"});
    const std::vector<llama_adapter_lora *> adapters =
        lora == "none" ? std::vector<llama_adapter_lora *>()
                       : make_adapters(loaded.model, lora == "many" ? MANY_ADAPTERS : 1, lora == "all",
                                       loaded.stem.empty() ? "" : loaded.stem + "-lora-" + lora);
    ask_choices(opened, loaded.predicts_ahead);
    only_if(!opened.params.embeddings || !(loaded.target || loaded.predicts_ahead)); // nothing pools a draft
    ask_numbers(opened, loaded, server, pins);
    llama_context_params params = opened.params;
    if (loaded.target) {
        IF_PRESENT(params, set_number(it.ctx_type, 0));
        llama_context * target = llama_init_from_model(loaded.target, params);
        params = opened.params;
        IF_PRESENT(params, it.ctx_other = target);
    }
    if (opened.samples) {
        only_if(add_samplers(params, loaded.model));
    }
    opened.context = llama_init_from_model(loaded.model, params);
    if (opened.context && !adapters.empty()) {
        apply_adapters(opened.context, adapters);
    }
    return opened;
}

std::vector<std::pair<const char *, std::string>> describe_context(const llama_context_params & params) {
    bool is_unified = true, swa_full = true;
    int flash = 0;
    uint32_t n_outputs_max = 0, n_rs_seq = 0;
    IF_PRESENT(params, is_unified = it.kv_unified);
    IF_PRESENT(params, swa_full = it.swa_full);
    IF_PRESENT(params, flash = it.flash_attn_type);
    IF_PRESENT(params, flash = it.flash_attn);
    IF_PRESENT(params, n_outputs_max = it.n_outputs_max);
    IF_PRESENT(params, n_rs_seq = it.n_rs_seq);
    const auto flag = [](bool is_set) { return is_set ? "true" : "false"; };
    return {{"n_ctx", params.n_ctx ? std::to_string(params.n_ctx) : ""},
            {"n_batch", std::to_string(params.n_batch)},
            {"n_ubatch", std::to_string(params.n_ubatch)},
            {"n_seq_max", std::to_string(params.n_seq_max)},
            {"n_outputs_max", std::to_string(n_outputs_max)},
            {"n_rs_seq", std::to_string(n_rs_seq)},
            {"kv_unified", flag(is_unified)},
            {"embeddings", flag(params.embeddings)},
            {"pooling", label_of(params.pooling_type, poolings)},
            {"flash_attn", label_of(flash, flash_modes)},
            {"type_k", ggml_type_name(params.type_k)},
            {"type_v", ggml_type_name(params.type_v)},
            {"swa_full", flag(swa_full)}};
}
