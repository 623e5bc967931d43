// llama.cpp builds a graph to ask about each fused operation, and most are the same graph again.
#include "versions.h"

#include <llama-context.h>
#include <shapeproof.h>

#include <array>
#include <cstring>

namespace {

constexpr size_t n_arguments = 3;
// In words, which keep their formulas; memcmp would fix the parameters.
using question = std::array<uint32_t, n_arguments + sizeof(llama_cparams) / sizeof(uint32_t)>;

bool is_probing;
question last_question;
ggml_cgraph * last_graph;

question question_of(const llama_context & context, uint32_t n_tokens, uint32_t n_seqs, uint32_t n_outputs) {
    alignas(llama_cparams) unsigned char bytes[sizeof(llama_cparams)];
    std::memcpy(bytes, static_cast<const void *>(&context.get_cparams()), sizeof bytes);
    auto & settings = *reinterpret_cast<llama_cparams *>(bytes);
    IF_PRESENT(settings, it.auto_fa = false);
    IF_PRESENT(settings, it.auto_fgdn = false);
    IF_PRESENT(settings, it.auto_flid = false);
    IF_PRESENT(settings, it.auto_fhc = false);
    question asked = {n_tokens, n_seqs, n_outputs};
    std::memcpy(&asked[n_arguments], bytes, sizeof bytes);
    return asked;
}

} // namespace

extern "C" void sp_llama_begin_probes() {
    is_probing = sp_is_proving();
    last_graph = nullptr;
}

extern "C" void sp_llama_end_probes() {
    is_probing = false;
}

extern "C" ggml_cgraph * sp_llama_repeat_probe(const llama_context * context, uint32_t n_tokens, uint32_t n_seqs,
                                               uint32_t n_outputs) {
    if (!is_probing) {
        return nullptr;
    }
    const question asked = question_of(*context, n_tokens, n_seqs, n_outputs);
    bool is_repeated = true;
    for (size_t i = 0; is_repeated && i < asked.size(); i++) {
        is_repeated = asked[i] == last_question[i];
    }
    last_question = asked;
    return is_repeated ? last_graph : nullptr;
}

extern "C" ggml_cgraph * sp_llama_keep_probe(ggml_cgraph * graph) {
    return last_graph = graph;
}
