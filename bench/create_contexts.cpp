// Prints the mean seconds that llama.cpp takes to create and free one context: the unit of the speed targets.
#include "profiles/llama_cpp/harness/versions.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

int main(int argc, char ** argv) {
    constexpr uint32_t n_sequences = 5, largest_ubatch = 512, n_contexts = 512;
    if (argc != 3) {
        std::fputs("usage: create_contexts MODEL FIRST_N_UBATCH\n", stderr);
        return 2;
    }
    llama_log_set([](ggml_log_level, const char *, void *) {}, nullptr);

    llama_model_params loading = llama_model_default_params();
    IF_PRESENT(loading, it.use_mmap = false);
    IF_PRESENT(loading, it.load_mode = decltype(it.load_mode)::LLAMA_LOAD_MODE_NONE);
    llama_model * model = llama_model_load_from_file(argv[1], loading);
    llama_context_params params = llama_context_default_params();
    params.n_ctx = 2560;
    params.n_seq_max = n_sequences;
    params.kv_unified = true;
    const auto first_ubatch = static_cast<uint32_t>(std::strtoul(argv[2], nullptr, 10));
    const auto start = std::chrono::steady_clock::now();
    for (uint32_t i = 0; i < n_contexts; i++) {
        params.n_ubatch = std::min(first_ubatch + i, largest_ubatch);
        llama_context * context = llama_init_from_model(model, params);
        if (!context) {
            std::fputs("llama.cpp refused to create a context\n", stderr);
            return 1;
        }
        llama_free(context);
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::printf("%.9f\n", elapsed.count() / n_contexts);
    return 0;
}
