#include "profiles/llama_cpp/command_line.h"

#include "base/redact.h"
#include "base/words.h"

#include <string.h>

enum { MANY_ADAPTERS = 24 }; // as in harness/context.cpp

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

// The server's own -c and -np depend on the model and on other options, so those are always given.
static const char * const valued[][3] = {{"n_ctx", "-c"},      {"n_batch", "-b", "2048"}, {"n_ubatch", "-ub", "512"},
                                         {"n_seq_max", "-np"}, {"flash_attn", "-fa"},     {"type_k", "-ctk"},
                                         {"type_v", "-ctv"},   {"pooling", "--pooling"}};
static const char * const switches[][3] = {
    {"kv_unified", "true", "-kvu"},        {"embeddings", "true", "--embeddings"},
    {"swa_full", "true", "--swa-full"},    {"samplers", "true", "-bs"},
    {"stage", "shift", "--context-shift"}, {"context", "mtp", "--spec-type draft-mtp"}};

static bool changes(const struct sp_bindings * point, const struct sp_invocation * invocation, const char * name) {
    const char * value = value_of(point, name);
    return *value && !is(&invocation->resolved, name, value) && !sp_equal(value, "model");
}

static bool is_replaced(const struct sp_bindings * point, const struct sp_invocation * invocation, const char * word) {
    bool replaced = false;
    for (size_t i = 0; i < SP_COUNT(valued); i++) {
        replaced |= sp_equal(word, valued[i][1]) && changes(point, invocation, valued[i][0]);
    }
    return replaced;
}

// What the point changes goes to the end, where it also overrides other spellings of the flag.
static const char * changed_command(const struct sp_bindings * point, const struct sp_invocation * invocation,
                                    bool hides) {
    char * command = sp_format("%s", "");
    for (size_t i = 0; i < invocation->variables.count; i++) {
        const char *variable = invocation->variables.items[i], *value = strchr(variable, '=') + 1;
        const char * name = sp_format("%.*s", (int) (value - 1 - variable), variable);
        sp_append(&command, "%s=%s ", name,
                  sp_word_quoted(hides ? sp_word_redact(sp_format("-%s", name), value) : value));
    }
    sp_append(&command, "llama-server");
    for (size_t i = 0; i < invocation->words.count; i++) {
        const char * word = invocation->words.items[i];
        if (is_replaced(point, invocation, word)) {
            i++;
            continue;
        }
        sp_append(&command, " %s",
                  sp_word_quoted(hides ? sp_word_redact(i ? invocation->words.items[i - 1] : "", word) : word));
    }
    for (size_t i = 0; i < SP_COUNT(valued); i++) {
        if (changes(point, invocation, valued[i][0])) {
            sp_append(&command, " %s %s", valued[i][1], sp_word_quoted(value_of(point, valued[i][0])));
        }
    }
    for (size_t i = 0; i < SP_COUNT(switches); i++) {
        if (is(point, switches[i][0], switches[i][1]) && is(&invocation->resolved, switches[i][0], "false")) {
            sp_append(&command, " %s", switches[i][2]);
        }
    }
    return command;
}

const char * sp_llama_write_command(const struct sp_bindings * point, struct sp_model_source model,
                                    const struct sp_invocation * invocation, bool hides) {
    if (invocation) {
        return changed_command(point, invocation, hides);
    }
    const char *stem = saved_stem(point, model), *lora = value_of(point, "lora");
    const char * path = model.file ? model.file : sp_format("%s.gguf", stem ? stem : value_of(point, "arch"));
    char * command = sp_format("llama-server -m %s", sp_word_quoted(path));
    if (*lora && !sp_equal(lora, "none")) {
        const char * adapter = stem ? sp_format("%s-lora-%s.gguf", stem, lora) : "ADAPTER.gguf";
        char * list = sp_format("%s", adapter);
        for (int i = 1; sp_equal(lora, "many") && i < MANY_ADAPTERS; i++) {
            sp_append(&list, ",%s", adapter);
        }
        sp_append(&command, " --lora %s", sp_word_quoted(list));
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
