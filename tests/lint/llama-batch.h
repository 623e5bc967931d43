#pragma once

#include <cstdint>

struct llama_ubatch {
    bool equal_seqs;
    uint32_t n_tokens, n_seq_tokens, n_seqs, n_seqs_unq;
};
