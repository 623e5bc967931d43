# ik_llama.cpp, which has a ggml and builders of its own. The harness declares the parameters and their ranges.
version: 1
name: ik_llama.cpp
marker: src/llama-build-context.cpp
model_parameters: [arch]

sources: [src]
group: [src/graphs]
flags_from: src/llama.cpp
timeout_each: 120

# Its ggml compiles only with calls of its own kernels, which are left out.
flags: [-DGGML_USE_IQK_MULMAT]

# Every parameter is listed here, so that a misspelt name is caught before anything is compiled.
defaults: {stage: create, arch: llama, flash_attn: on, type_kv: f16, fused: true, n_ctx: 4096, n_batch: 2048, n_ubatch: 512,
           n_tokens: 1, n_outputs: 1, n_past: 0}

settings:
  - {stage: create, flash_attn: on, type_kv: q8_0, fused: true}
  - {stage: create, flash_attn: off, type_kv: f16, fused: false}
  - {stage: decode, flash_attn: on, type_kv: f16, fused: true, n_ctx: near 32768, n_batch: near 8192, n_ubatch: near 8192}
  - {stage: decode, flash_attn: off, type_kv: f16, fused: false, n_ctx: near 8192, n_batch: near 2048, n_ubatch: near 2048}

full: {stage: create}

assume:
  - {functions: [llama_log_internal], results: independent, reason: logging writes only text}
  - functions: ["_ZSt27__uninitialized_default_n_aIP13llama_kv_cell*", std::__fill_a1]
    scope: fill
    results: independent
    reason: the cache's cells start alike, and so do the outputs' ids

cuts:
  - functions: [ggml_backend_cpu_buffer_type_alloc_buffer]
    instead: sp_ik_make_buffer
    reason: &no_data no shape depends on a tensor's data, so none is stored or computed
  - functions: [ggml_backend_sched_reserve, ggml_backend_buffer_clear, llama_model_loader::load_all_data]
    instead: sp_ik_do_nothing
    reason: *no_data
