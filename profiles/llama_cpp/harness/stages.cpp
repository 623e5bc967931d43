#include "stages.h"

#include "../../shared/ask.h"
#include "batches.h"
#include "decode.h"
#include "losses.h"

#include <cstdio>

namespace {

// Only errors: they say why a context or a batch was refused.
void log_errors(ggml_log_level level, const char * text, void * /*context*/) {
    if (level == GGML_LOG_LEVEL_ERROR) {
        std::fputs(text, stderr);
    }
}

workload ask_workload(const loaded_model & loaded, const std::string & stage, const std::string & prefix) {
    const bool encodes = stage == "encode", is_whole = stage == "batch";
    const workload work = {encodes, choose_label((prefix + "input").c_str(), {"tokens", "embeddings"}) == "embeddings",
                           !encodes && !is_whole &&
                               choose_label((prefix + "history").c_str(), {"fresh", "resumed"}) == "resumed"};
    only_if(is_whole || (encodes ? llama_model_has_encoder(loaded.model) : llama_model_has_decoder(loaded.model)));
    only_if(!work.embeddings || loaded.takes_embeddings);
    return work;
}

} // namespace

int run_stage(const std::string & stage, const loaded_model & loaded, const server_choices & server) {
    llama_log_set(log_errors, nullptr);
    const workload work = stage == "create" || stage == "shift" ? workload{} : ask_workload(loaded, stage, "");
    const workload next = stage == "reuse" ? ask_workload(loaded, stage, "next_") : workload{};
    if (stage == "create") {
        expect_weights_of(loaded);
    }
    const opened_context opened = open_context(loaded, server, stage == "batch");
    if (!opened.context) {
        return 1;
    }
    if (stage == "decode" || stage == "encode") {
        decode_micro_batch(opened, work);
    } else if (stage == "reuse") {
        decode_two_micro_batches(opened, work, next);
    } else if (stage == "batch") {
        decode_batches(opened, loaded, work);
    } else if (stage == "shift") {
        shift_cache(opened);
    }
    return 0;
}
