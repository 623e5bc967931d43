#include "rules/history.h"

const struct sp_change_record sp_changes[SP_N_CHANGES] = {
    // llama.cpp pull request 25678
    [SP_CHANGE_CONCAT_TAKES_GAPS] = {"concat-takes-gaps", "2026-07-15", "0.17.0", "ggml-cpu",
                                     "ggml_compute_forward_concat", "ggml_is_contiguous_rows"},
};
