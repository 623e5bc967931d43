# llama.cpp: creating a context. harness.cpp declares the parameters and their ranges.
version: 1

sources: [src]
group: [src/models]
flags_from: src/llama-context.cpp
timeout: 900

ranges:
  arch: llama
  n_outputs_max: 0

# Every parameter is listed here, so that a misspelt name is caught before anything is compiled.
defaults:
  arch: llama
  n_batch: 2048
  n_ubatch: 512
  n_ctx: 4096
  n_outputs_max: 0
  n_seq_max: 1
  kv_unified: false
  embeddings: false
  pooling: none
  flash_attn: auto
  type_k: f16
  type_v: f16

settings:
  - {kv_unified: true, embeddings: false, pooling: none, flash_attn: auto, type_k: f16, type_v: f16}
  - {kv_unified: true, embeddings: true, pooling: mean, flash_attn: off, type_k: f16, type_v: f16}
  - {kv_unified: true, embeddings: true, pooling: last, flash_attn: on, type_k: q8_0, type_v: q8_0}
  - {kv_unified: false, embeddings: false, pooling: none, flash_attn: off, type_k: f16, type_v: f16}
  - {kv_unified: false, embeddings: true, pooling: mean, flash_attn: auto, type_k: f16, type_v: f16}
  - {kv_unified: false, embeddings: true, pooling: cls, flash_attn: on, type_k: q8_0, type_v: q4_0}

full:
  n_outputs_max: 0..8192
  type_k: f16, q8_0
  type_v: f16, q8_0

assume:
  - functions: [llama_log_internal, ggml_log_internal, format, "std::*to_string"]
    results: independent
    reason: logging and formatting write only text, which decides nothing, and do not abort
  - functions: [std::__uninitialized_default_n_a, std::__uninitialized_fill_n_a, std::__fill_a1]
    scope: fill
    reason: filling a container writes only its elements, and does not abort
  - functions: [llama_kv_cells::reset]
    results: independent
    reason: llama_kv_cells::reset writes only the cells' contents, the same in each, and does not abort
  - functions: [llama_batch_allocr::ubatch_reserve]
    scope: loops
    reason: the loop in ubatch_reserve writes only the dummy micro-batch's sequence ids, and does not abort
  - functions: [ubatch_prepare_reserve, llama_ubatch::data_t::~data_t]
    reason: filling and freeing the dummy micro-batch writes only its arrays, and does not abort
  - functions: [ggml_backend_sched_*]
    results: independent
    reason: >-
      the scheduler writes only its own state and where tensors are placed, succeeds, and gives each node to the CPU
      whatever its size
  - functions: [ggml_backend_buffer_clear]
    results: independent
    reason: clearing a buffer writes only its bytes, which no graph builder reads
