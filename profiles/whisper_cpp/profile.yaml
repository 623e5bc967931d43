# whisper.cpp: the encoder, the decoder, DTW and VAD. The harness declares the parameters and their ranges.
version: 1
name: whisper.cpp
marker: src/whisper.cpp

# The harness includes this file, so only ggml is compiled beside it.
sources: [src/whisper.cpp]
exclude: [src/whisper.cpp]
flags_from: src/whisper.cpp
timeout: 900

# Every parameter is listed here, so that a misspelt name is caught before anything is compiled.
defaults: {stage: transcribe, weights: f16, flash_attn: on, dtw: false, beams: 5, audio_ctx: 0, n_tokens: 1, n_past: 0,
           n_kv: 1, n_aligned: 20, n_frames: 3000}

settings:
  - {stage: transcribe, weights: f16, flash_attn: on, dtw: false}
  - {stage: transcribe, weights: q5_0, flash_attn: off, dtw: true}
  - {stage: dtw, weights: f16, flash_attn: off, dtw: true, beams: 1, audio_ctx: near 0, n_aligned: near 20,
     n_frames: "11..64, 2990..3000"}
  - {stage: dtw, weights: f16, flash_attn: off, dtw: true, beams: 1, audio_ctx: near 512, n_aligned: near 1,
     n_frames: "1000..1030, 3000"}
  - {stage: vad}

full: {stage: transcribe}

assume:
  - functions: [median_filter, whisper_exp_compute_token_level_timestamps_dtw]
    scope: loops
    results: independent
    reason: DTW's loops copy and filter attention weights, which decide no shape, and do not abort

cuts:
  - functions: [ggml_backend_sched_graph_compute]
    instead: sp_whisper_skip_computing
    reason: &no_data no shape depends on a tensor's data, so none is computed
  - {functions: [ggml_backend_graph_compute], instead: sp_whisper_filter_and_end, reason: *no_data}
