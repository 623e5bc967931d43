version: 1
harness: pooling.c
defaults:
  n_ubatch: 512
  n_seq_max: 5
