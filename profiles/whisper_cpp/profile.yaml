# whisper.cpp: the encoder and the decoder. The harness declares the parameters and their ranges.
version: 1
name: whisper.cpp
marker: src/whisper.cpp

# The harness includes this file, so only ggml is compiled beside it.
sources: [src/whisper.cpp]
exclude: [src/whisper.cpp]
flags_from: src/whisper.cpp
timeout: 900

# Every parameter is listed here, so that a misspelt name is caught before anything is compiled.
defaults: {weights: f16, flash_attn: on, dtw: false, beams: 5, audio_ctx: 0, n_tokens: 1, n_past: 0, n_kv: 1}

settings:
  - {weights: f16, flash_attn: on, dtw: false}
  - {weights: q5_0, flash_attn: off, dtw: true}

cuts:
  - functions: [ggml_backend_sched_graph_compute]
    instead: sp_whisper_skip_computing
    reason: no shape depends on a tensor's data, so none is computed
