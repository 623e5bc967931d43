#include <ggml-backend.h>

#include <vector>

enum whisper_alignment_heads_preset { WHISPER_AHEADS_N_TOP_MOST };
enum whisper_sampling_strategy { WHISPER_SAMPLING_BEAM_SEARCH };

struct whisper_context_params {
    bool flash_attn, dtw_token_timestamps;
    whisper_alignment_heads_preset dtw_aheads_preset;
    int dtw_n_top;
};

struct whisper_full_params {
    struct {
        int beam_size, best_of;
    } beam_search, greedy;
    int audio_ctx;
    ggml_abort_callback abort_callback;
    void * abort_callback_user_data;
};

struct whisper_batch {
    int32_t n_tokens;
};

struct whisper_segment {
    std::vector<int> tokens;
};

struct whisper_model_loader {
    void * context;
    size_t (*read)(void * context, void * output, size_t size);
    bool (*eof)(void * context);
};

struct whisper_state {
    std::vector<whisper_segment> result_all;
    struct {
        uint32_t head, size, n;
    } kv_self;
    whisper_batch batch;
    int32_t exp_n_audio_ctx;
};

struct whisper_context {
    whisper_context_params params;
    whisper_state * state;
};

whisper_context_params whisper_context_default_params();
whisper_full_params whisper_full_default_params(whisper_sampling_strategy strategy);
whisper_context * whisper_init_from_buffer_with_params(void * buffer, size_t size, whisper_context_params params);
void whisper_log_set(ggml_log_callback callback, void * context);
int whisper_set_mel(whisper_context * context, const float * data, int n_frames, int n_bins);
int whisper_full(whisper_context * context, whisper_full_params params, const float * samples, int n_samples);
ggml_cgraph * whisper_build_graph_conv(whisper_context & context, whisper_state & state);
ggml_cgraph * whisper_build_graph_encoder(whisper_context & context, whisper_state & state);
ggml_cgraph * whisper_build_graph_cross(whisper_context & context, whisper_state & state);
ggml_cgraph * whisper_build_graph_decoder(whisper_context & context, whisper_state & state, const whisper_batch & batch,
                                          bool saves_heads, bool worst_case);
int whisper_vad_default_context_params();
void * whisper_vad_init_with_params(whisper_model_loader * loader, int params);
void whisper_exp_compute_token_level_timestamps_dtw(whisper_context * context, whisper_state * state,
                                                    whisper_full_params params, int first, size_t count, int seek,
                                                    int n_frames, int width, int n_threads);
