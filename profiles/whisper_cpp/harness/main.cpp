// Builds whisper.cpp's graphs for a model with no weights. Its builders are static, so this file includes them.
#include <whisper.cpp> // NOLINT(bugprone-suspicious-include)

#include <ggml-cpu.h>
#include <shapeproof.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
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

// Silero's sizes, on which the builder insists. Its one graph is built as the model loads.
bool load_voice_detector() {
    static const std::vector<int32_t> file = {
        GGML_FILE_MAGIC, 0, 5, 1, 2, 512, 64, 4, 129, 128, 3, 128, 64, 3, 64, 64, 3, 64, 128, 3, 128, 128, 128, 1};
    size_t n_read = 0;
    whisper_model_loader loader = {};
    loader.context = &n_read;
    loader.read = [](void * count, void * to, size_t size) {
        size_t & at = *static_cast<size_t *>(count);
        if (at + size / sizeof file[0] <= file.size()) {
            std::memcpy(to, file.data() + at, size);
        }
        at += size / sizeof file[0];
        return size;
    };
    loader.eof = [](void * count) { return *static_cast<size_t *>(count) > file.size(); };
    return whisper_vad_init_with_params(&loader, whisper_vad_default_context_params()) != nullptr;
}

// whisper_full aligns the text of up to 30 seconds at a time, and of no rest of 10 frames or fewer.
void align_text(whisper_context * context, const whisper_full_params & params) {
    constexpr int filter_width = 7;
    whisper_state & state = *context->state;
    state.result_all.resize(1);
    state.result_all[0].tokens.resize(static_cast<size_t>(sp_range("n_aligned", 1, text_positions / 2 - 4)));
    const int n_frames = static_cast<int>(sp_range("n_frames", 11, int64_t{2} * audio_positions));
    whisper_exp_compute_token_level_timestamps_dtw(context, &state, params, 0, 1, 0, n_frames, filter_width, 1);
}

} // namespace

// The median filter is a kernel of whisper.cpp's own, with conditions of its own. What follows depends on data.
extern "C" ggml_status sp_whisper_filter_and_end(ggml_backend_t /*backend*/, ggml_cgraph * graph) {
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        ggml_tensor * node = ggml_graph_node(graph, i);
        struct {
            ggml_custom1_op_t function;
            int n_tasks;
            void * data;
        } custom = {};
        if (node->op == GGML_OP_MAP_CUSTOM1) {
            std::memcpy(&custom, node->op_params, sizeof custom);
            custom.function(node, node->src[0], 0, 1, custom.data);
        }
    }
    std::exit(0);
}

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
    enum { TRANSCRIBE, ALIGN, DETECT };
    const int stage = sp_choice("stage", std::array<const char *, 4>{"transcribe", "dtw", "vad"}.data());
    if (stage == DETECT) {
        return load_voice_detector() ? 0 : 1;
    }
    whisper_context * context = load_empty_model();
    if (!context) {
        return 1;
    }
    start_transcribing(
        context, 1 + sp_choice("beams", std::array<const char *, 9>{"1", "2", "3", "4", "5", "6", "7", "8"}.data()));
    whisper_state & state = *context->state;
    const whisper_full_params params = whisper_full_default_params(WHISPER_SAMPLING_BEAM_SEARCH);

    state.exp_n_audio_ctx = static_cast<int32_t>(sp_range("audio_ctx", 0, audio_positions));
    if (state.exp_n_audio_ctx > audio_positions) {
        std::fputs("whisper_full refuses an audio_ctx above the model's\n", stderr);
        return 1;
    }
    if (stage == ALIGN) {
        sp_assume(context->params.dtw_token_timestamps);
        align_text(context, params);
        return 0;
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
