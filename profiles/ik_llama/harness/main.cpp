// Creates a context of ik_llama.cpp, and then builds the graph of any micro-batch of one sequence.
#include "model.h"

#include <ggml-backend-impl.h>
#include <llama-build-context.h>
#include <llama-context.h>
#include <shapeproof.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace {

void * shared_space; // of all buffers: nothing is computed, so they may overlap

bool choose_second(const char * name, const char * first, const char * second) {
    return sp_choice(name, std::array<const char *, 3>{first, second}.data());
}

llama_model * load_model(int argc, char ** argv) {
    const char * given = nullptr;
    for (int i = 1; i + 1 < argc; i += 2) {
        given = std::strcmp(argv[i], "--model") == 0 ? argv[i + 1] : given;
        if (std::strcmp(argv[i], "--save-models") == 0) {
            sp_bad_input("--save-models is not supported for ik_llama.cpp");
        }
    }
    llama_model_params params = llama_model_default_params();
    params.use_mmap = false; // which would read the whole file ahead
    // NOLINTNEXTLINE(misc-const-correctness): the caller changes it
    llama_model * model = llama_model_load_from_file(given ? given : write_model().c_str(), params);
    if (!model) {
        given ? sp_bad_input("this tree does not load the model")
              : sp_undecided("this tree does not load the synthetic model");
    }
    return model;
}

llama_context * create_context(llama_model * model) {
    llama_context_params params = llama_context_default_params();
    params.flash_attn = choose_second("flash_attn", "off", "on");
    params.type_k = params.type_v = choose_second("type_kv", "f16", "q8_0") ? GGML_TYPE_Q8_0 : GGML_TYPE_F16;
    params.fused_moe_up_gate = params.fused_up_gate = params.fused_mmad = choose_second("fused", "false", "true");
    params.seed = 0;
    params.n_ctx = static_cast<uint32_t>(sp_range("n_ctx", 256, 131072));
    params.n_batch = static_cast<uint32_t>(sp_range("n_batch", 1, 8192));
    params.n_ubatch = static_cast<uint32_t>(sp_range("n_ubatch", 1, 8192));
    return llama_init_from_model(model, params);
}

// The tokens follow those that the cache holds, and the used part of it is rounded up.
void build_decode(llama_context & context) {
    const int64_t n_cells = context.kv_self.size, step = context.cparams.flash_attn ? 256 : 32;
    const int64_t n_tokens = sp_range("n_tokens", 1, context.cparams.n_ubatch),
                  n_past = sp_range("n_past", 0, n_cells - 1);
    context.n_outputs = static_cast<int32_t>(sp_range("n_outputs", 1, n_tokens));
    sp_assume(n_past + n_tokens <= n_cells);
    context.kv_self.head = static_cast<uint32_t>(n_past);
    context.kv_self.n = static_cast<uint32_t>((n_past + n_tokens + step - 1) / step * step);
    llama_batch batch = {};
    batch.n_tokens = static_cast<int32_t>(n_tokens);
    batch.token = static_cast<llama_token *>(shared_space);
    llm_build_context::llama_build_graph(context, batch, false);
}

} // namespace

extern "C" ggml_backend_buffer_t sp_ik_make_buffer(ggml_backend_buffer_type_t type, size_t size) {
    ggml_backend_buffer_t buffer = ggml_backend_cpu_buffer_from_ptr(shared_space, size);
    buffer->buft = type;
    return buffer;
}

// Only a log line depends on it.
extern "C" bool iqk_has_fancy_simd() {
    return false;
}

// The real one changes the data of repacked weights in place.
extern "C" bool iqk_modify_tensor(ggml_tensor * /*weight*/) {
    return false;
}

extern "C" bool sp_ik_do_nothing() {
    return true;
}

int main(int argc, char ** argv) {
    shared_space =
        mmap(nullptr, size_t{1} << 42, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared_space == MAP_FAILED) {
        sp_undecided("4 TiB of address space cannot be reserved; lift `ulimit -v`, and allow overcommitting");
    }
    llama_log_set([](ggml_log_level level, const char * text,
                     void *) { std::fputs(level == GGML_LOG_LEVEL_ERROR ? text : "", stderr); },
                  nullptr);
    llama_backend_init();
    const bool decodes = choose_second("stage", "create", "decode");
    llama_context * context = create_context(load_model(argc, argv));
    if (context && decodes) {
        build_decode(*context);
    }
    return context ? 0 : 1;
}
