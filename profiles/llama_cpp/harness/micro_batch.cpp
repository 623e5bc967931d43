#include "micro_batch.h"

#include "../../shared/ask.h"
#include "device.h"
#include "needs.h"
#include "reuse.h"
#include "versions.h"

#include <llama-batch.h>
#include <llama-graph.h>
#include <llama-memory.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <typeinfo>

namespace {

struct stop {}; // thrown through llama_decode

struct {
    bool is_active; // while llama_decode runs
    reach until;
    bool in_micro_batch; // and not in the reserving that it may do first
    const stretched_sizes * sizes;
    size_t n_sequences;
    uint32_t n_encoded;
    int64_t n_embd;
    bool is_counting_cells, has_counted_cells, has_cells;
    treatment seen;
} run;

bool is_of_class(const llama_memory_context_i * memory, const char * name) {
    const char * symbol = typeid(*memory).name();
    return std::strcmp(symbol + std::strspn(symbol, "0123456789"), name) == 0;
}

// The graphs read only the sizes of the cache's used part and the recurrent state's slots from these.
bool is_known_kind(const llama_memory_context_i * memory) {
    static const char * const names[] = {"llama_kv_cache_context",        "llama_kv_cache_unified_context",
                                         "llama_kv_cache_iswa_context",   "llama_kv_cache_unified_iswa_context",
                                         "llama_kv_cache_dsa_context",    "llama_kv_cache_msa_context",
                                         "llama_memory_hybrid_context",   "llama_memory_hybrid_iswa_context",
                                         "llama_memory_recurrent_context"};
    return std::any_of(std::begin(names), std::end(names),
                       [&](const char * name) { return is_of_class(memory, name); });
}

void stretch(llm_graph_params & params) {
    auto & ubatch = const_cast<llama_ubatch &>(static_cast<const llama_ubatch &>(params.ubatch));
    if (run.has_cells && !run.has_counted_cells) {
        sp_undecided("this tree's KV cache does not count its cells in get_n_kv with used_max_p1");
    }
    ubatch.n_tokens = run.sizes->n_tokens;
    if (run.seen.has_equal_sequences) {
        ubatch.n_seq_tokens = ubatch.n_tokens / ubatch.n_seqs;
    } else {
        ubatch.n_seqs = ubatch.n_tokens;
    }
    params.n_outputs = run.sizes->n_outputs;
}

// Before llama.cpp looks at its last graph, which thus stays as it is.
void arrive(llm_graph_params & params) {
    run.seen.outputs_everything = params.n_outputs != 0;
    if (run.until == reach::cache) {
        throw stop();
    }
    if (run.n_encoded) {
        auto * encoded = const_cast<llama_cross *>(params.cross);
        encoded->v_embd.resize(1);
        encoded->n_embd = run.n_embd;
        encoded->n_enc = run.n_encoded;
    }
    if (run.sizes) {
        stretch(params);
    }
}

void submit(llama_context * context, const token_batch & batch) {
    const size_t n_tokens = batch.n_tokens, n_sequences = batch.sequences.size();
    constexpr size_t n_sections = 4; // of the positions of an image's embeddings
    std::vector<llama_token> tokens(n_tokens);
    std::vector<llama_pos> positions(n_sections * n_tokens);
    std::vector<int32_t> counts(n_tokens, 1);
    std::vector<llama_seq_id> sequences = batch.sequences;
    std::vector<llama_seq_id *> owners(n_tokens);
    std::vector<int8_t> outputs(n_tokens);
    for (size_t i = 0; i < n_tokens; i++) {
        owners[i] = &sequences[i % n_sequences];
        outputs[i] = static_cast<int8_t>(n_tokens - i <= batch.n_outputs);
        for (size_t section = 0; section < n_sections; section++) {
            positions[section * n_tokens + i] = batch.starts[i % n_sequences] + static_cast<llama_pos>(i / n_sequences);
        }
    }
    const llama_batch whole = {static_cast<int32_t>(n_tokens),
                               batch.embeddings ? nullptr : tokens.data(),
                               batch.embeddings ? untouched_memory() : nullptr,
                               positions.data(),
                               counts.data(),
                               owners.data(),
                               outputs.data()};
    need_cut("sp_llama_begin_micro_batch", "llama_context::process_ubatch");
    need_cut("sp_llama_begin_graph", "llama_model::build_graph");
    need_cut("sp_llama_find_last_position", "llama_kv_cells::seq_pos_max");
    run.is_active = true;
    run.n_sequences = n_sequences;
    try {
        if ((batch.encodes ? llama_encode(context, whole) : llama_decode(context, whole)) != 0) {
            std::_Exit(1);
        }
        sp_undecided("this tree's llama_decode does not reach llama_model::build_graph through process_ubatch");
    } catch (const stop &) {
        run.is_active = run.in_micro_batch = false;
    }
}

} // namespace

extern "C" void sp_llama_begin_micro_batch(const void * /*context*/, const llama_ubatch & ubatch, int /*graph_type*/,
                                           const llama_memory_context_i * memory) {
    if (!run.is_active) {
        return;
    }
    run.in_micro_batch = true;
    run.has_cells = memory && !is_of_class(memory, "llama_memory_recurrent_context");
    run.seen.can_stretch = !memory || is_known_kind(memory);
    IF_PRESENT(ubatch, run.seen.has_equal_sequences = it.equal_seqs());
    IF_PRESENT(ubatch, run.seen.has_equal_sequences = it.equal_seqs);
    // Where llama.cpp takes the sequences apart, each micro-batch is one that fewer sequences give.
    only_if(ubatch.n_seqs_unq == run.n_sequences);
}

extern "C" void sp_llama_begin_counting_cells() {
    run.is_counting_cells = run.in_micro_batch && run.sizes;
}

extern "C" uint32_t sp_llama_end_counting_cells(uint32_t n_kv) {
    run.is_counting_cells = false;
    return n_kv;
}

extern "C" uint32_t sp_llama_count_cells(uint32_t real) {
    run.has_counted_cells |= run.is_counting_cells;
    return run.is_counting_cells ? run.sizes->n_cells : real;
}

extern "C" llama_pos sp_llama_find_last_position(llama_pos real) {
    return run.in_micro_batch && run.sizes && run.has_counted_cells && real >= 0
               ? static_cast<llama_pos>(run.sizes->n_positions - 1)
               : real;
}

extern "C" void sp_llama_begin_graph(const void * /*model or last graph*/, llm_graph_params & params) {
    if (run.in_micro_batch) {
        arrive(params);
    }
}

extern "C" bool sp_llama_answer_reuse(bool can_reuse, const void * /*last graph*/, const llm_graph_params & params) {
    if (run.in_micro_batch && run.until != reach::reuse) {
        return false;
    }
    const bool reuses = can_reuse && compare_with_rebuilt(params);
    if (run.in_micro_batch) {
        throw stop();
    }
    return reuses;
}

extern "C" ggml_cgraph * sp_llama_end_graph(ggml_cgraph * graph) {
    if (run.in_micro_batch && run.until == reach::graph) {
        throw stop();
    }
    return graph;
}

extern "C" void sp_llama_end_allocation() {
    if (run.in_micro_batch) {
        throw stop();
    }
}

bool tree_reuses_graphs() {
    return has_cut("sp_llama_answer_reuse");
}

treatment store_without_graph(llama_context * context, const token_batch & batch) {
    run = {};
    submit(context, batch);
    return run.seen;
}

void decode_until(reach until, llama_context * context, const token_batch & batch, const stretched_sizes * sizes,
                  uint32_t n_encoded) {
    if (until == reach::allocation) {
        need_cut("sp_llama_end_allocation", "llm_graph_result::set_inputs");
    }
    run = {};
    run.until = until;
    run.sizes = sizes;
    run.n_encoded = n_encoded;
    run.n_embd = llama_model_n_embd(llama_get_model(context));
    submit(context, batch);
}
