// Creates one llama.cpp context, which builds the worst-case graphs.
#include "model.h"

#include <ggml-cpu.h>
#include <llama-arch.h>
#include <shapeproof.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace {

std::string first_error;

// Only errors: they say why a context was refused.
void log_errors(ggml_log_level level, const char * text, void * /*context*/) {
    if (level == GGML_LOG_LEVEL_ERROR) {
        std::fputs(text, stderr);
    }
}

void keep_first_error(ggml_log_level level, const char * text, void * /*context*/) {
    if (level == GGML_LOG_LEVEL_ERROR && first_error.empty()) {
        first_error = text;
    }
}

[[noreturn]] void give_up_loading(const char * problem) {
    const std::string text = problem;
    sp_undecided(("llama.cpp cannot load the synthetic model: " + text.substr(0, text.find('\n'))).c_str());
}

template <typename T> T choose(const char * name, const std::vector<std::pair<const char *, T>> & options) {
    std::vector<const char *> labels(options.size() + 1);
    for (size_t i = 0; i < options.size(); i++) {
        labels[i] = options[i].first;
    }
    return options[static_cast<size_t>(sp_choice(name, labels.data()))].second;
}

bool choose_flag(const char * name) {
    return choose<bool>(name, {{"false", false}, {"true", true}});
}

ggml_type choose_cache_type(const char * name) {
    std::vector<std::pair<const char *, ggml_type>> options;
    for (const ggml_type type : {GGML_TYPE_F16, GGML_TYPE_F32, GGML_TYPE_BF16, GGML_TYPE_Q8_0, GGML_TYPE_Q4_0,
                                 GGML_TYPE_Q4_1, GGML_TYPE_Q5_0, GGML_TYPE_Q5_1, GGML_TYPE_IQ4_NL}) {
        options.emplace_back(ggml_type_name(type), type);
    }
    return choose(name, options);
}

uint32_t ask_count(const char * name, int64_t lo, int64_t hi) {
    return static_cast<uint32_t>(sp_range(name, lo, hi));
}

// A model that is wrong for its architecture is no fault of llama.cpp's, even if that aborts.
llama_model * load_model() {
    std::vector<std::pair<const char *, const char *>> architectures;
    for (const llm_arch arch : llm_arch_all()) {
        if (arch != LLM_ARCH_UNKNOWN) {
            architectures.emplace_back(llm_arch_name(arch), llm_arch_name(arch));
        }
    }
    const char * arch = choose("arch", architectures);
    llama_log_set(keep_first_error, nullptr);
    const ggml_abort_callback_t on_abort = ggml_set_abort_callback(give_up_loading);
    struct sigaction on_trap = {}, before = {};
    on_trap.sa_handler = [](int) { give_up_loading("a division by zero"); };
    sigaction(SIGFPE, &on_trap, &before);
    llama_model * model = make_synthetic_model(arch, false); // NOLINT(misc-const-correctness): it is returned
    if (!model) {
        give_up_loading(first_error.c_str());
    }
    sigaction(SIGFPE, &before, nullptr);
    ggml_set_abort_callback(on_abort);
    llama_log_set(log_errors, nullptr);
    return model;
}

template <typename Params>
auto limit_outputs(Params * params, uint32_t limit) -> decltype(void(params->n_outputs_max)) {
    params->n_outputs_max = limit;
}

// An older llama.cpp has no such field, which is what 0 means.
void limit_outputs(void * /*params*/, uint32_t limit) {
    sp_assume(limit == 0);
}

llama_context_params ask_settings() {
    llama_context_params params = llama_context_default_params();
    params.n_batch = ask_count("n_batch", 1, 8192);
    params.n_ubatch = ask_count("n_ubatch", 1, 8192);
    params.n_ctx = ask_count("n_ctx", 256, 131072);
    limit_outputs(&params, ask_count("n_outputs_max", 0, 8192));
    params.kv_unified = choose_flag("kv_unified");
    // Without a unified cache there is a loop over the streams, so each value takes traces of its own.
    params.n_seq_max = ask_count("n_seq_max", 1, params.kv_unified ? 256 : 8);
    params.embeddings = choose_flag("embeddings");
    params.pooling_type = choose<enum llama_pooling_type>("pooling", {{"none", LLAMA_POOLING_TYPE_NONE},
                                                                      {"mean", LLAMA_POOLING_TYPE_MEAN},
                                                                      {"cls", LLAMA_POOLING_TYPE_CLS},
                                                                      {"last", LLAMA_POOLING_TYPE_LAST},
                                                                      {"rank", LLAMA_POOLING_TYPE_RANK}});
    params.flash_attn_type = choose<llama_flash_attn_type>("flash_attn", {{"off", LLAMA_FLASH_ATTN_TYPE_DISABLED},
                                                                          {"on", LLAMA_FLASH_ATTN_TYPE_ENABLED},
                                                                          {"auto", LLAMA_FLASH_ATTN_TYPE_AUTO}});
    params.type_k = choose_cache_type("type_k");
    params.type_v = choose_cache_type("type_v");
    return params;
}

} // namespace

int main() {
    // A tree that loads its backends at run time has none yet.
    if (!ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU)) {
        ggml_backend_register(ggml_backend_cpu_reg());
    }
    llama_backend_init();
    llama_model * model = load_model();
    return llama_init_from_model(model, ask_settings()) ? 0 : 1;
}
