# Every key of version 1.
version: 1
harness: [shapes.c]
rules: rules.c
build: build
flags: [-DLAYERS=2, -Iinclude, -lm]
flags_from: src/model.cpp
sources: [src, "lib/*.c"]
exclude: src/main.cpp
group: src/models
timeout: 30s
timeout_each: 5
ranges: {n_batch: 1..512, pooling: [mean, last]}
defaults: &usual {n_batch: 32}
settings:
  - *usual
  - {n_batch: near 64, n_seq_max: quick 1..3}
full:
  n_batch: "1, 2"
assume:
  - {functions: [log_*], scope: call, results: independent, reason: logging writes only text}
cuts:
  - {functions: [load_weights], instead: skip_weights, reason: no shape depends on them}
  - {functions: [count_cells], after: stretch_cells}
models:
  - arch: [my-arch]
    when: experts
    keys: {attention.head_count_kv: [2, 0, ...]}
    tensors: {"*conv*": f32}
