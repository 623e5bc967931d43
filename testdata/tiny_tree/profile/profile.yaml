version: 1
name: tiny
marker: src/tiny.c
model_parameters: [arch]
sources: [src]
flags_from: src/tiny.c
ranges: {arch: plain}
defaults: {arch: plain, n_tokens: 512, n_seqs: 1}
