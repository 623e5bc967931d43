#include "batches.h"

#include "device.h"
#include "inputs.h"
#include "versions.h"

#include <llama-context.h>
#include <shapeproof.h>

#include <algorithm>
#include <cstdlib>

namespace {

struct share {
    llama_seq_id sequence;
    uint32_t n_tokens;
};

enum class outputs { none, last, all };

// A program that keeps to what llama.h asks of it.
class client {
  public:
    client(const opened_context & opened, const loaded_model & loaded, const workload & work)
        : context(opened.context), memory(llama_get_memory(context)), model(loaded.model),
          n_ubatch(llama_n_ubatch(context)), n_sequences(static_cast<llama_seq_id>(llama_n_seq_max(context))),
          n_outputs_max(opened.n_outputs_max), samples(opened.samples), embeds(opened.params.embeddings),
          takes_embeddings(work.embeddings), takes_both(loaded.takes_both),
          is_draft(loaded.target || loaded.predicts_ahead), shifts(!is_draft && !loaded.has_only_windows) {}

    void run() {
        const llama_seq_id last = n_sequences - 1;
        if (llama_model_has_encoder(model)) {
            submit({{0, 3}}, outputs::all, true);
        }
        if (!llama_model_has_decoder(model)) {
            submit({{0, 2}, {last, 3}}, outputs::all, true);
            finish();
        }
        decode({{0, n_ubatch + 3}}, outputs::last);
        decode({{0, 1}}, outputs::last);
        decode({{0, 1}}, outputs::last);
        decode({{last, 2}, {0, 1}}, outputs::none);
        std::vector<share> all;
        for (llama_seq_id sequence = 0; sequence < std::min(n_sequences, 4); sequence++) {
            all.push_back({sequence, 1 + static_cast<uint32_t>(sequence)});
        }
        decode(all, samples ? outputs::last : outputs::all);
        decode({{0, 2}, {last, 2}}, outputs::last);
        if (memory) {
            move_states(last);
        }
        // A server that was started for embeddings also completes text.
        if (embeds) {
            llama_set_embeddings(context, embeds = false);
            decode({{0, 3}}, outputs::none);
            decode({{0, 3}}, outputs::last);
        }
        finish();
    }

  private:
    llama_context * context;
    llama_memory_t memory;
    const llama_model * model;
    uint32_t n_ubatch;
    llama_seq_id n_sequences;
    uint32_t n_outputs_max;
    bool samples, embeds, takes_embeddings, takes_both, is_draft, shifts, has_decoded = false;

    [[noreturn]] void finish() const {
        std::_Exit(has_decoded ? 0 : 1);
    }

    void decode(const std::vector<share> & shares, outputs wanted) {
        submit(shares, embeds || !memory ? outputs::all : wanted, false);
    }

    uint32_t room(outputs wanted, bool encodes) const {
        const bool is_split = !encodes && memory && context->get_cparams().causal_attn;
        const uint32_t limit = std::min(most_watched_tokens, is_split ? llama_n_batch(context) : n_ubatch);
        return wanted == outputs::all && n_outputs_max ? std::min(limit, n_outputs_max) : limit;
    }

    // Each array is as long as llama.h says, so that reading past one shows.
    void submit(const std::vector<share> & shares, outputs wanted, bool encodes) {
        std::vector<llama_seq_id> owners;
        std::vector<llama_pos> places;
        std::vector<int8_t> flags;
        for (const share & next : shares) {
            const llama_pos start = (encodes ? -1 : llama_memory_seq_pos_max(memory, next.sequence)) + 1 +
                                    static_cast<llama_pos>(std::count(owners.begin(), owners.end(), next.sequence));
            const bool is_first = std::find(owners.begin(), owners.end(), next.sequence) == owners.end();
            for (uint32_t i = 0; i < next.n_tokens && owners.size() < room(wanted, encodes); i++) {
                owners.push_back(next.sequence);
                places.push_back(start + static_cast<llama_pos>(i));
                flags.push_back(static_cast<int8_t>(wanted == outputs::all ||
                                                    (wanted == outputs::last && is_first && i + 1 == next.n_tokens)));
            }
        }
        const size_t count = owners.size();
        const llama_rope_type rope = llama_model_rope_type(model);
        const size_t n_sections = takes_embeddings && rope > 0 && rope & GGML_ROPE_TYPE_MROPE ? 4 : 1;
        std::vector<llama_token> tokens(count);
        std::vector<llama_pos> positions(n_sections * count);
        std::vector<int32_t> n_owners(count, 1);
        std::vector<llama_seq_id *> lists(count);
        std::vector<int8_t> logits(flags);
        for (size_t i = 0; i < positions.size(); i++) {
            positions[i] = places[i % count];
            lists[i % count] = &owners[i % count];
        }
        const bool has_both = takes_both && !encodes;
        const bool has_vectors = takes_embeddings || has_both || (is_draft && encodes);
        const llama_batch batch = {static_cast<int32_t>(count),
                                   has_vectors && !has_both ? nullptr : tokens.data(),
                                   has_vectors ? untouched_memory() : nullptr,
                                   positions.data(),
                                   n_owners.data(),
                                   lists.data(),
                                   logits.data()};
        if ((encodes ? llama_encode(context, batch) : llama_decode(context, batch)) == 0) {
            has_decoded = true;
            read_outputs(batch, encodes);
        }
    }

    void read_outputs(const llama_batch & batch, bool encodes) const {
        for (int32_t i = 0; i < batch.n_tokens; i++) {
            if (!batch.logits[i] || (encodes && !embeds)) {
                continue;
            }
            if (!embeds) {
                llama_get_logits_ith(context, i);
            } else if (llama_pooling_type(context) == LLAMA_POOLING_TYPE_NONE) {
                llama_get_embeddings_ith(context, i);
            } else {
                llama_get_embeddings_seq(context, *batch.seq_id[i]);
            }
        }
    }

    std::vector<uint8_t> save(llama_seq_id sequence) const {
        std::vector<uint8_t> state(llama_state_seq_get_size(context, sequence));
        llama_state_seq_get_data(context, state.data(), state.size(), sequence);
        return state;
    }

    void move_states(llama_seq_id last) {
        // The same sequence comes back in other cells, between two decodes that look alike.
        decode({{0, 1}}, outputs::last);
        const std::vector<uint8_t> first_state = save(0), last_state = save(last);
        llama_memory_clear(memory, false);
        llama_state_seq_set_data(context, first_state.data(), first_state.size(), last);
        llama_state_seq_set_data(context, last_state.data(), last_state.size(), 0);
        decode({{0, 1}}, outputs::last);
        if (last) {
            llama_memory_seq_rm(memory, last, -1, -1);
            llama_memory_seq_cp(memory, 0, last, -1, -1);
            decode({{0, 1}, {last, 1}}, outputs::last);
            llama_memory_seq_rm(memory, last, -1, -1);
        }
        // A rejected draft takes the last token back, and a context shift some from the middle.
        llama_memory_seq_rm(memory, 0, llama_memory_seq_pos_max(memory, 0), -1);
        if (shifts && llama_memory_can_shift(memory) && llama_memory_seq_pos_max(memory, 0) > 2 &&
            llama_memory_seq_rm(memory, 0, 1, 2)) {
            llama_memory_seq_add(memory, 0, 2, -1, -1);
        }
        decode({{0, 1}}, outputs::last);
    }
};

} // namespace

void decode_batches(const opened_context & opened, const loaded_model & loaded, const workload & work) {
    watch_inputs();
    client(opened, loaded, work).run();
}
