#include "decode.h"

#include "../../shared/ask.h"

#include "micro_batch.h"
#include "needs.h"

#include <algorithm>

// NOLINTNEXTLINE(readability-redundant-declaration): an older tree lacks it
extern "C" __attribute__((weak)) bool llama_model_is_hybrid(const llama_model * model);

namespace {

struct sizes {
    uint32_t n_seqs, first_seq, n_tokens, n_outputs, n_past;
};

token_batch run_of_tokens(uint32_t sequence, uint32_t start, uint32_t count, const workload & work) {
    return {{static_cast<llama_seq_id>(sequence)},
            {static_cast<llama_pos>(start)},
            count,
            0,
            work.embeddings,
            work.encodes};
}

// The even sequences come first, so that neighbours get recurrent slots that lie apart.
treatment start_sequences(llama_context * context, const workload & work) {
    const treatment seen = store_without_graph(context, run_of_tokens(0, 0, 1, work));
    if (!work.resumes) {
        llama_memory_clear(llama_get_memory(context), false);
    }
    for (const uint32_t first : {2U, 1U}) {
        for (uint32_t sequence = first; work.resumes && sequence < llama_n_seq_max(context); sequence += 2) {
            store_without_graph(context, run_of_tokens(sequence, 0, 1, work));
        }
    }
    return seen;
}

// A restored state goes into any free slot, so the same sequence may then have another.
void start_in_other_slots(llama_context * context, const workload & work) {
    const llama_model * model = llama_get_model(context);
    const bool has_slots = llama_model_is_recurrent(model) || (llama_model_is_hybrid && llama_model_is_hybrid(model));
    if (has_slots && work.resumes && llama_n_seq_max(context) > 1 &&
        choose_label("next_slots", {"same", "reversed"}) == "reversed") {
        llama_memory_clear(llama_get_memory(context), false);
        for (uint32_t sequence = llama_n_seq_max(context); sequence-- > 0;) {
            store_without_graph(context, run_of_tokens(sequence, 0, 1, work));
        }
    }
}

// The second of two micro-batches has parameters of its own. Equal values become one term, which spares the solver.
uint32_t ask_size(const char * name, int64_t lo, int64_t hi, const uint32_t * earlier) {
    const uint32_t size = ask_count(((earlier ? "next_" : "") + std::string(name)).c_str(), lo, hi);
    return earlier && size == *earlier ? *earlier : size;
}

// `last` may be NULL.
sizes ask_sizes(const opened_context & opened, const workload & work, const treatment & seen, const sizes * last) {
    const uint32_t n_ubatch = llama_n_ubatch(opened.context), n_seq_max = llama_n_seq_max(opened.context);
    sizes asked = {};
    asked.n_seqs = ask_size("n_seqs", 1, n_seq_max, last ? &last->n_seqs : nullptr);
    asked.first_seq = ask_size("first_seq", 0, n_seq_max - 1, last ? &last->first_seq : nullptr);
    only_if(asked.n_seqs >= 1);
    only_if(asked.first_seq + asked.n_seqs <= n_seq_max);
    asked.n_tokens = ask_size("n_tokens", 1, n_ubatch, last ? &last->n_tokens : nullptr);
    only_if(asked.n_tokens >= asked.n_seqs);
    only_if(asked.n_tokens <= n_ubatch);
    only_if(!seen.has_equal_sequences || asked.n_tokens % asked.n_seqs == 0);
    asked.n_outputs = seen.outputs_everything ? asked.n_tokens
                                              : ask_size("n_outputs", 0, n_ubatch, last ? &last->n_outputs : nullptr);
    only_if(asked.n_outputs <= asked.n_tokens);
    only_if(!opened.n_outputs_max || asked.n_outputs <= opened.n_outputs_max);
    only_if(!opened.samples || asked.n_outputs <= asked.n_seqs); // a chain samples once for each decode
    asked.n_past = work.resumes ? ask_count(last ? "next_n_past" : "n_past", 1, llama_n_ctx(opened.context)) : 0;
    only_if(!work.resumes || asked.n_past >= 1);
    return asked;
}

// Each value would take a run of its own, and a few show the most faults.
void keep_to_a_sample(const sizes & asked) {
    constexpr uint32_t tokens_each = 2, long_past = 127;
    if (asked.n_tokens > tokens_each * asked.n_seqs ||
        asked.n_outputs > 1 + (asked.n_outputs == asked.n_tokens) * asked.n_tokens ||
        (asked.n_past > 1 && asked.n_past != long_past)) {
        sp_undecided("this kind of memory keeps a plan for each token, so only a few small micro-batches were decoded");
    }
}

void fill_sequence(llama_context * context, const sizes & asked, const workload & work) {
    for (uint32_t done = 1; done < asked.n_past; done += llama_n_ubatch(context)) {
        const uint32_t count = std::min(asked.n_past - done, llama_n_ubatch(context));
        store_without_graph(context, run_of_tokens(asked.first_seq, done, count, work));
    }
}

sizes decode_one(reach until, const opened_context & opened, const workload & work, const sizes * last) {
    llama_context * context = opened.context;
    const llama_model * model = llama_get_model(context);
    const treatment seen = start_sequences(context, work);
    if (last) {
        start_in_other_slots(context, work);
    }
    const sizes asked = ask_sizes(opened, work, seen, last);
    const bool attends_to_encoder = !work.encodes && llama_model_has_encoder(model);
    const uint32_t n_encoded =
        attends_to_encoder ? ask_count(last ? "next_n_encoded" : "n_encoded", 1, llama_n_ubatch(context)) : 0;

    const uint32_t n_seq_max = llama_n_seq_max(context),
                   n_positions = asked.n_past + (asked.n_tokens + asked.n_seqs - 1) / asked.n_seqs;
    const bool unified = opened.is_unified;
    const uint32_t n_cells = unified ? asked.n_past + (work.resumes ? n_seq_max - 1 : 0) + asked.n_tokens : n_positions;
    only_if(n_cells <= llama_n_ctx(context) / (unified ? 1 : n_seq_max));

    const bool stretches = sp_is_proving() && seen.can_stretch && !opened.samples;
    if (sp_is_proving() && !seen.can_stretch) {
        keep_to_a_sample(asked);
    }
    if (!stretches && llama_get_memory(context)) {
        fill_sequence(context, asked, work);
    }
    token_batch batch = {{}, {}, 0, stretches ? 0 : asked.n_outputs, work.embeddings, work.encodes};
    for (uint32_t sequence = 0; sequence < asked.first_seq + asked.n_seqs; sequence++) {
        if (sequence >= asked.first_seq) {
            batch.starts.push_back(
                static_cast<llama_pos>(batch.starts.empty() && !stretches ? asked.n_past : work.resumes));
            batch.sequences.push_back(static_cast<llama_seq_id>(sequence));
        }
    }
    batch.n_tokens = stretches ? static_cast<uint32_t>(batch.sequences.size()) : asked.n_tokens;
    const stretched_sizes stretched = {asked.n_tokens, asked.n_outputs, n_cells, n_positions};
    decode_until(until, context, batch, stretches ? &stretched : nullptr, n_encoded);
    return asked;
}

} // namespace

void decode_micro_batch(const opened_context & opened, const workload & work) {
    decode_one(reach::graph, opened, work, nullptr);
}

// Between the two, the memory is filled anew, as it is when a saved state is restored.
void decode_two_micro_batches(const opened_context & opened, const workload & work, const workload & next) {
    only_if(tree_reuses_graphs());
    const sizes first = decode_one(reach::allocation, opened, work, nullptr);
    llama_memory_clear(llama_get_memory(opened.context), false);
    decode_one(reach::reuse, opened, next, &first);
}

void shift_cache(const opened_context & opened) {
    llama_memory_t memory = llama_get_memory(opened.context);
    only_if(memory && llama_memory_can_shift(memory));
    need_cut("sp_llama_skip_computing", "llama_context::graph_compute");
    store_without_graph(opened.context, run_of_tokens(0, 1, 1, {}));
    llama_memory_seq_add(memory, 0, 1, 2, -1);
    store_without_graph(opened.context, run_of_tokens(0, 1, 1, {}));
}
