// Runs llama_decode as far as its graph. A trace decodes one token of each sequence, and the cuts in micro_batch.cpp
// then stretch the micro-batch and the used part of the cache to the sizes that the parameters give.
#pragma once

#include <llama.h>

#include <vector>

struct token_batch {
    std::vector<llama_seq_id> sequences; // the tokens go to each in turn
    std::vector<llama_pos> starts;       // of each
    uint32_t n_tokens, n_outputs;
    bool embeddings, encodes;
};

struct stretched_sizes {
    uint32_t n_tokens, n_outputs;
    uint32_t n_cells;     // in use in the fullest stream, with this micro-batch
    uint32_t n_positions; // of the longest sequence
};

// How llama.cpp treated a micro-batch.
struct treatment {
    bool has_equal_sequences, outputs_everything;
    bool can_stretch; // its kind of memory keeps nothing else that depends on the sizes
};

// Where a decode is stopped. The last: once it has asked whether its last graph will do.
enum class reach { cache, graph, allocation, reuse };

bool tree_reuses_graphs();
// Each exits with a refusal if llama.cpp rejects the batch.
treatment store_without_graph(llama_context * context, const token_batch & batch);
// `sizes` may be NULL. `n_encoded` is the length of the encoder's output, or 0.
void decode_until(reach until, llama_context * context, const token_batch & batch, const stretched_sizes * sizes,
                  uint32_t n_encoded);
