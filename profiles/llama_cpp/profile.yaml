# llama.cpp: what is checked. The harness declares the parameters and their ranges.
version: 1
name: llama.cpp
marker: src/llama-context.cpp
model_parameters: [arch, weights, experts, optional, depth]

sources: [src]
group: [src/models]
flags_from: src/llama-context.cpp
timeout_each: 300

# CMake puts the commit on every command line, and each would be a new compilation.
flags: ['-DGGML_COMMIT="unknown"', '-DLLAMA_COMMIT="unknown"']

ranges:
  stage: create
  fused: true
  context: main
  arch: llama
  weights: f16
  experts: false
  optional: none
  depth: shallow
  samplers: false
  lora: none
  pooling: none, mean, cls, last, rank
  type_k: f16, f32, bf16, q8_0, q4_0, q4_1, q5_0, q5_1, iq4_nl
  type_v: f16, f32, bf16, q8_0, q4_0, q4_1, q5_0, q5_1, iq4_nl
  swa_full: true
  n_outputs_max: 0
  n_rs_seq: 0
  input: tokens
  history: fresh
  first_seq: 0
  next_input: tokens
  next_history: fresh
  next_first_seq: 0

# Every parameter is listed here, so that a misspelt name is caught before anything is compiled.
defaults:
  stage: create
  fused: true
  context: main
  arch: llama
  weights: f16
  experts: false
  optional: none
  depth: shallow
  samplers: false
  lora: none
  kv_unified: false
  embeddings: false
  pooling: none
  flash_attn: auto
  type_k: f16
  type_v: f16
  swa_full: true
  n_batch: 2048
  n_ubatch: 512
  n_ctx: 4096
  n_seq_max: 1
  n_outputs_max: 0
  n_rs_seq: 0
  input: tokens
  history: fresh
  n_seqs: 1
  first_seq: 0
  n_tokens: 1
  n_outputs: 1
  n_past: 1
  n_encoded: 1
  next_input: tokens
  next_history: fresh
  next_n_seqs: 1
  next_first_seq: 0
  next_n_tokens: 1
  next_n_outputs: 1
  next_n_past: 1
  next_n_encoded: 1
  next_slots: same

settings:
  # Creating a context
  - {kv_unified: true, embeddings: false, pooling: none, flash_attn: auto, type_k: f16, type_v: f16}
  - {kv_unified: true, embeddings: true, pooling: mean, flash_attn: off, type_k: f16, type_v: f16,
     experts: true, optional: all}
  - {kv_unified: true, embeddings: true, pooling: last, flash_attn: on, type_k: q8_0, type_v: q8_0,
     weights: q8_0, optional: unfused, n_rs_seq: 2}
  - {kv_unified: false, embeddings: false, pooling: none, flash_attn: off, type_k: f16, type_v: f16,
     weights: q4_0, experts: true}
  - {kv_unified: false, embeddings: true, pooling: mean, flash_attn: auto, type_k: f16, type_v: f16}
  - {kv_unified: false, embeddings: true, pooling: cls, flash_attn: on, type_k: q8_0, type_v: q4_0}
  - {kv_unified: true, embeddings: true, pooling: rank, flash_attn: auto, type_k: f16, type_v: f16,
     optional: all, swa_full: false, n_seq_max: near 1}
  - {kv_unified: true, embeddings: false, pooling: none, flash_attn: off, type_k: f16, type_v: f16,
     depth: deep, experts: true, n_batch: near 8192, n_ctx: near 8192, n_seq_max: near 1}
  - {kv_unified: true, embeddings: false, pooling: none, flash_attn: auto, type_k: f16, type_v: f16,
     context: mtp, experts: true}

  # One micro-batch in a large context
  - {stage: decode, history: resumed, kv_unified: true, embeddings: false, pooling: none, flash_attn: auto,
     type_k: f16, type_v: f16, experts: true, optional: unfused, fused: false, swa_full: false,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 65536, n_seq_max: near 2}
  - {stage: decode, history: resumed, kv_unified: false, embeddings: false, pooling: none, flash_attn: on,
     type_k: q8_0, type_v: q8_0, weights: q8_0, n_rs_seq: 2, swa_full: false, first_seq: 0..1,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 65536, n_seq_max: near 4}
  - {stage: decode, input: embeddings, kv_unified: false, embeddings: true, pooling: mean, flash_attn: off,
     type_k: f16, type_v: f16, optional: all,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 65536, n_seq_max: near 4}
  - {stage: decode, lora: layers, kv_unified: true, embeddings: false, pooling: none, flash_attn: auto,
     type_k: f16, type_v: f16, experts: true,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 8192, n_seq_max: near 1}
  - {stage: decode, context: mtp, input: "tokens, embeddings", history: resumed, kv_unified: false, embeddings: false,
     pooling: none, flash_attn: off, type_k: f16, type_v: f16, experts: true, optional: all,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 65536, n_seq_max: near 2}
  - {stage: encode, kv_unified: true, embeddings: false, pooling: none, flash_attn: auto, type_k: f16, type_v: f16,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 8192, n_seq_max: near 2}

  # These loop over tokens or cells, so their sizes are small or fixed.
  - {stage: decode, samplers: true, kv_unified: true, embeddings: false, pooling: none, flash_attn: auto,
     type_k: f16, type_v: f16, n_tokens: 1..3,
     n_batch: near 16, n_ubatch: near 16, n_ctx: near 512, n_seq_max: near 2}
  - {stage: shift, kv_unified: false, embeddings: false, pooling: none, flash_attn: auto, type_k: f16, type_v: f16,
     n_batch: near 512, n_ubatch: near 512, n_ctx: near 4096, n_seq_max: near 2}
  - {stage: shift, kv_unified: true, embeddings: false, pooling: none, flash_attn: on, type_k: q8_0, type_v: q8_0,
     n_batch: near 512, n_ubatch: near 512, n_ctx: near 4096, n_seq_max: near 2}

  # Two micro-batches, of which the second may get the graph of the first
  - {stage: reuse, history: "fresh, resumed", next_history: resumed, kv_unified: true, embeddings: false, pooling: none,
     flash_attn: auto, type_k: f16, type_v: f16, swa_full: false,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 16384, n_seq_max: near 1}
  - {stage: reuse, history: resumed, next_history: resumed, kv_unified: false, embeddings: false, pooling: none,
     flash_attn: off, type_k: f16, type_v: f16, first_seq: 0..1, next_first_seq: 0..1, optional: all, experts: true,
     n_batch: near 8192, n_ubatch: near 8192, n_ctx: near 16384, n_seq_max: near 2}

  # Whole decodes of a few tokens. Each pair of these options' values that llama.cpp takes is in some row.
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: on, type_k: q8_0, type_v: q8_0,
     samplers: true, input: embeddings, n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: none, embeddings: true, kv_unified: true, flash_attn: on, type_k: q8_0, type_v: f16,
     weights: q8_0, experts: true, optional: all, n_rs_seq: 2, n_seq_max: near 1, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: none, embeddings: false, kv_unified: true, flash_attn: off, type_k: f16, type_v: f16,
     swa_full: false, fused: false, weights: q8_0, optional: unfused, lora: layers, samplers: true, n_rs_seq: 2,
     n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: mean, embeddings: false, kv_unified: true, flash_attn: on, type_k: q8_0, type_v: q8_0,
     swa_full: false, weights: q8_0, experts: true, lora: layers, samplers: true, n_rs_seq: 2, n_seq_max: near 3,
     n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: mean, embeddings: true, kv_unified: false, flash_attn: off, type_k: f16, type_v: f16,
     experts: true, optional: all, lora: layers, input: embeddings, n_seq_max: near 1, n_batch: near 16,
     n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: mean, embeddings: false, kv_unified: true, flash_attn: off, type_k: q8_0, type_v: f16,
     swa_full: false, fused: false, weights: q8_0, optional: unfused, input: embeddings, n_seq_max: near 1,
     n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: cls, embeddings: true, kv_unified: true, flash_attn: on, type_k: f16, type_v: q8_0,
     swa_full: false, fused: false, weights: q8_0, experts: true, lora: layers, n_seq_max: near 1, n_batch: near 16,
     n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: cls, embeddings: false, kv_unified: true, flash_attn: off, type_k: f16, type_v: f16,
     optional: all, n_rs_seq: 2, input: embeddings, n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: cls, embeddings: false, kv_unified: false, flash_attn: on, type_k: q8_0, type_v: q8_0,
     optional: unfused, samplers: true, n_rs_seq: 2, n_seq_max: near 1, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: last, embeddings: false, kv_unified: true, flash_attn: off, type_k: f16, type_v: f16,
     weights: q8_0, lora: layers, samplers: true, n_rs_seq: 2, n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: last, embeddings: true, kv_unified: true, flash_attn: on, type_k: f16, type_v: f16,
     swa_full: false, fused: false, optional: all, n_seq_max: near 1, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: last, embeddings: true, kv_unified: false, flash_attn: on, type_k: q8_0, type_v: q8_0,
     swa_full: false, fused: false, weights: q8_0, experts: true, optional: unfused, input: embeddings,
     n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: rank, embeddings: true, kv_unified: false, flash_attn: off, type_k: f16, type_v: f16,
     swa_full: false, experts: true, input: embeddings, n_seq_max: near 1, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  - {stage: batch, pooling: rank, embeddings: false, kv_unified: true, flash_attn: on, type_k: q8_0, type_v: q8_0,
     swa_full: false, weights: q8_0, experts: true, optional: all, lora: layers, samplers: true, n_rs_seq: 2,
     input: embeddings, n_seq_max: near 1, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: rank, embeddings: false, kv_unified: true, flash_attn: off, type_k: q8_0, type_v: f16,
     fused: false, optional: unfused, lora: layers, n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6,
     n_ctx: near 768}
  # The usual options; the same with other models, and with a micro-batch of one token
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: auto, type_k: f16, type_v: f16,
     n_seq_max: near 3, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768}
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: auto, type_k: f16, type_v: f16,
     n_seq_max: near 2, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768, context: mtp, experts: true}
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: auto, type_k: f16, type_v: f16,
     n_seq_max: near 2, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768, depth: windowed}
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: auto, type_k: f16, type_v: f16,
     n_seq_max: near 2, n_batch: near 16, n_ubatch: near 6, n_ctx: near 768, lora: many}
  - {stage: batch, pooling: none, embeddings: false, kv_unified: false, flash_attn: auto, type_k: f16, type_v: f16,
     n_seq_max: near 2, n_batch: near 16, n_ubatch: near 1, n_ctx: near 768, n_rs_seq: 2}

full:
  n_outputs_max: 0..8192
  type_k: f16, q8_0
  type_v: f16, q8_0
