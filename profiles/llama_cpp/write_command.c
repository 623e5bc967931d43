#include "profiles/llama_cpp/command_line.h"

#include "base/words.h"

static const char * value_of(const struct sp_bindings * point, const char * name) {
    const char * value = sp_bindings_get(point, name);
    return value ? value : "";
}

static bool is(const struct sp_bindings * point, const char * name, const char * value) {
    return sp_equal(value_of(point, name), value);
}

// The harness saves a synthetic model, and its adapter, under names that start so. NULL if it saves none.
static const char * saved_stem(const struct sp_bindings * point, struct sp_model_source model) {
    return model.file || !model.folder
               ? NULL
               : sp_format("%s/%s-%s-%s-%s-%s-%s", model.folder, value_of(point, "arch"), value_of(point, "weights"),
                           is(point, "experts", "true") ? "experts" : "dense", value_of(point, "optional"),
                           value_of(point, "depth"), value_of(point, "context"));
}

const char * sp_llama_write_command(const struct sp_bindings * point, struct sp_model_source model) {
    // The server's own -c and -np depend on the model and on other options, so those are always given.
    static const char * const valued[][3] = {
        {"n_ctx", "-c"},       {"n_batch", "-b", "2048"}, {"n_ubatch", "-ub", "512"}, {"n_seq_max", "-np"},
        {"flash_attn", "-fa"}, {"type_k", "-ctk"},        {"type_v", "-ctv"},         {"pooling", "--pooling"}};
    static const char * const switches[][3] = {
        {"kv_unified", "true", "-kvu"},        {"embeddings", "true", "--embeddings"},
        {"swa_full", "true", "--swa-full"},    {"samplers", "true", "-bs"},

        {"stage", "shift", "--context-shift"}, {"context", "mtp", "--spec-type draft-mtp"}};
    const char *stem = saved_stem(point, model), *lora = value_of(point, "lora");
    const char * path = model.file ? model.file : sp_format("%s.gguf", stem ? stem : value_of(point, "arch"));
    char * command = sp_format("llama-server -m %s", sp_word_quoted(path));
    if (*lora && !sp_equal(lora, "none")) {
        sp_append(&command, " --lora %s",
                  stem ? sp_word_quoted(sp_format("%s-lora-%s.gguf", stem, lora)) : "ADAPTER.gguf");
    }
    for (size_t i = 0; i < SP_COUNT(valued); i++) {
        const char * value = value_of(point, valued[i][0]);
        bool is_default = sp_strings_contain(SP_STRINGS("", "f16", "auto", "model"), value) ||
                          (sp_equal(value, "none") && !is(point, "embeddings", "true")) ||
                          sp_equal(value, valued[i][2]);
        if (!is_default) {
            sp_append(&command, " %s %s", valued[i][1], sp_word_quoted(value));
        }
    }
    for (size_t i = 0; i < SP_COUNT(switches); i++) {
        if (is(point, switches[i][0], switches[i][1])) {
            sp_append(&command, " %s", switches[i][2]);
        }
    }
    return command;
}
