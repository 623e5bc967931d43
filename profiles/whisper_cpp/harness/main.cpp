// Builds whisper.cpp's four graphs for a model with no weights. Its builders are static, so this file includes them.
#include <whisper.cpp> // NOLINT(bugprone-suspicious-include)

#include <ggml-cpu.h>
#include <shapeproof.h>

#include <array>
#include <cstdio>
#include <vector>

namespace {

// The two contexts are those of every real model, and the other extents differ from each other.
constexpr int32_t audio_positions = 1500, text_positions = 448, mel_bins = 80;

bool choose_flag(const char * name) {
    return sp_choice(name, std::array<const char *, 3>{"false", "true"}.data());
}

whisper_context * load_empty_model() {
    const std::array<int32_t, 5> types = {GGML_FTYPE_MOSTLY_F16, GGML_FTYPE_ALL_F32, GGML_FTYPE_MOSTLY_Q8_0,
                                          GGML_FTYPE_MOSTLY_Q5_0, GGML_FTYPE_MOSTLY_Q4_0};
    const int weights = sp_choice("weights", std::array<const char *, 6>{"f16", "f32", "q8_0", "q5_0", "q4_0"}.data());
    constexpr int32_t n_vocab = 352, n_state = 384, n_head = 6, n_audio_layer = 2, n_text_layer = 3;
    // It ends with empty filters, no words and no tensors, which the loader takes for a test model.
    std::vector<int32_t> file = {GGML_FILE_MAGIC, n_vocab,  audio_positions,
                                 n_state,         n_head,   n_audio_layer,
                                 text_positions,  n_state,  n_head,
                                 n_text_layer,    mel_bins, types.at(static_cast<size_t>(weights)),
                                 mel_bins,        0,        0};
    whisper_context_params params = whisper_context_default_params();
    params.flash_attn = sp_choice("flash_attn", std::array<const char *, 3>{"off", "on"}.data());
    params.dtw_token_timestamps = choose_flag("dtw");
    params.dtw_aheads_preset = WHISPER_AHEADS_N_TOP_MOST;
    params.dtw_n_top = 2;
    return whisper_init_from_buffer_with_params(file.data(), file.size() * sizeof file[0], params);
}

// whisper_full sizes the cache for its beams, and is stopped after its first decode.
void start_transcribing(whisper_context * context, int beams) {
    constexpr int n_frames = 16, stopped_after_decoding = -8;
    const std::vector<float> silence(size_t{n_frames} * mel_bins);
    whisper_full_params params = whisper_full_default_params(WHISPER_SAMPLING_BEAM_SEARCH);
    params.beam_search.beam_size = beams;
    params.greedy.best_of = 1;
    params.audio_ctx = n_frames;
    params.abort_callback_user_data = context->state;
    params.abort_callback = [](void * state) { return static_cast<whisper_state *>(state)->kv_self.n > 0; };
    if (whisper_set_mel(context, silence.data(), n_frames, mel_bins) != 0 ||
        whisper_full(context, params, nullptr, 0) != stopped_after_decoding) {
        sp_undecided("whisper_full does not get as far as its first decode");
    }
}

} // namespace

extern "C" ggml_status sp_whisper_skip_computing(ggml_backend_sched_t /*scheduler*/) {
    return GGML_STATUS_SUCCESS;
}

int main() {
    if (!ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU)) {
        ggml_backend_register(ggml_backend_cpu_reg());
    }
    whisper_log_set([](ggml_log_level level, const char * text,
                       void *) { std::fputs(level == GGML_LOG_LEVEL_ERROR ? text : "", stderr); },
                    nullptr);
    whisper_context * context = load_empty_model();
    if (!context) {
        return 1;
    }
    start_transcribing(
        context, 1 + sp_choice("beams", std::array<const char *, 9>{"1", "2", "3", "4", "5", "6", "7", "8"}.data()));
    whisper_state & state = *context->state;

    state.exp_n_audio_ctx = static_cast<int32_t>(sp_range("audio_ctx", 0, audio_positions));
    if (state.exp_n_audio_ctx > audio_positions) {
        std::fputs("whisper_full refuses an audio_ctx above the model's\n", stderr);
        return 1;
    }
    whisper_build_graph_conv(*context, state);
    whisper_build_graph_encoder(*context, state);
    whisper_build_graph_cross(*context, state);

    // The text goes into any free run of cells, and the used part of the cache may end anywhere behind it.
    const int64_t n_cells = state.kv_self.size;
    const int64_t n_tokens = sp_range("n_tokens", 1, text_positions), n_past = sp_range("n_past", 0, n_cells - 1),
                  n_kv = sp_range("n_kv", 1, n_cells);
    sp_assume(n_past + n_tokens <= n_kv);
    sp_assume(n_kv <= n_cells);
    state.batch.n_tokens = static_cast<int32_t>(n_tokens);
    state.kv_self.head = static_cast<uint32_t>(n_past);
    state.kv_self.n = static_cast<uint32_t>(n_kv);
    whisper_build_graph_decoder(*context, state, state.batch, context->params.dtw_token_timestamps, false);
    return 0;
}
