// Takes a pasted line apart as a shell would, and reads what the server's own parser made of its words.
#include "profiles/llama_cpp/command_line.h"

#include "base/redact.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COMMAND_BYTES = 1 << 16, MAX_REFUSAL = 300, SHORTEST_SECRET = 6 };

static bool is_assignment(const char * word) {
    size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return length && word[length] == '=';
}

// What follows is the shell's business: a pipe, a redirection, a job in the background.
static bool ends_command(const char * word) {
    return sp_strings_match(
        SP_STRINGS("|", "||", "|&", "&", "&&", ";", ">", ">>", "&>", "[12]>*", ">[!<>]*.log", ">/dev/null"), word);
}

bool sp_llama_read_command(const char * text, struct sp_invocation * invocation, struct sp_error * error) {
    struct sp_strings words = {0};
    if (strlen(text) > MAX_COMMAND_BYTES) {
        return sp_fail(error, "--args is longer than %d bytes", MAX_COMMAND_BYTES);
    }
    if (!sp_words_split(text, &words)) {
        return sp_fail(error, "--args: a quote is not closed");
    }
    // The server inherits these in any case. As arguments they also tell one check from another.
    for (char ** variable = environ; *variable; variable++) {
        if (sp_starts_with(*variable, "LLAMA_ARG_") && !sp_names_secret(sp_name_redact(*variable))) {
            SP_PUSH(&invocation->variables, *variable);
        }
    }
    size_t at = 0;
    for (; at < words.count && *words.items[at] != '-'; at++) {
        const char * word = words.items[at];
        if (is_assignment(word)) {
            SP_PUSH(&invocation->variables, word);
        } else if (!sp_strings_match(SP_STRINGS("*server", "*server.exe", "$", "env", "sudo", "nohup", "exec", "time"),
                                     word)) {
            return sp_fail(error, "--args: '%s' is not llama-server, a flag or a variable (word %zu)",
                           sp_word_redact("", word), at + 1);
        }
    }
    for (; at < words.count && !ends_command(words.items[at]); at++) {
        const char * home = sp_starts_with(words.items[at], "~/") ? getenv("HOME") : NULL;
        SP_PUSH(&invocation->words, home ? sp_format("%s%s", home, words.items[at] + 1) : words.items[at]);
    }
    return true;
}

// A short value is replaced only as a whole word, since it may also be a part of the server's own.
static char * without(char * text, const char * secret, const char * shown) {
    size_t length = strlen(secret);
    for (char *at = text, *found; length && !sp_equal(secret, shown) && (found = strstr(at, secret));) {
        size_t start = (size_t) (found - text);
        bool is_part = length < SHORTEST_SECRET &&
                       ((start && isalnum((unsigned char) found[-1])) || isalnum((unsigned char) found[length]));
        text = is_part ? text : sp_format("%.*s%s%s", (int) start, text, shown, found + length);
        at = text + start + (is_part ? 1 : strlen(shown));
    }
    return text;
}

// The server may quote any word, with hyphens for an option's underscores, or a variable's value.
static const char * redacted(const char * line, const struct sp_invocation * invocation) {
    char * text = sp_format("%s", line);
    for (size_t i = 0; i < invocation->words.count; i++) {
        const char *word = invocation->words.items[i],
                   *shown = sp_word_redact(i ? invocation->words.items[i - 1] : "", word);
        char * hyphenated = sp_format("%.*s", (int) strcspn(word, "\n"), word);
        text = without(text, hyphenated, shown);
        for (char * c = hyphenated; (c = strchr(c, '_'));) {
            *c = '-';
        }
        text = *word == '-' && !sp_equal(word, shown) ? without(text, hyphenated, shown) : text;
    }
    for (size_t i = 0; i < invocation->variables.count; i++) {
        const char *variable = invocation->variables.items[i], *value = strchr(variable, '=') + 1;
        text =
            without(text, value,
                    sp_word_redact(sp_format("-%s", sp_format("%.*s", (int) (value - 1 - variable), variable)), value));
    }
    return sp_format("%.*s", MAX_REFUSAL, text);
}

// A device of another kind must not be answered for with CUDA's code.
static const char * backends_of(const char * kind, struct sp_error * error) {
    if (kind && !sp_equal(kind, "none") && !sp_equal(kind, "CUDA")) {
        sp_fail(error, "--args names a %s device, and shapeproof has no such backend; leave it out to check the rest",
                kind);
    }
    return !kind ? NULL : sp_equal(kind, "CUDA") ? "cpu,cuda" : "cpu";
}

bool sp_llama_read_answer(const char * output, struct sp_invocation * invocation, struct sp_error * error) {
    static const char mark[] = "resolved ";
    struct sp_bindings told = {0};
    const char * refusal = NULL;
    for (char *state = NULL, *line = strtok_r(sp_format("%s", output), "\n", &state); line;
         line = strtok_r(NULL, "\n", &state)) {
        char * equals = sp_starts_with(line, mark) ? strchr(line, '=') : NULL;
        if (equals && equals[1]) {
            *equals = '\0';
            sp_bindings_set(&told, line + strlen(mark), equals + 1);
        } else if (!equals && !refusal && !sp_starts_with(line, "warn")) {
            refusal = line + (sp_starts_with(line, "error: ") ? strlen("error: ") : 0);
        }
    }
    if (sp_bindings_get(&told, "router")) {
        return sp_fail(error, "--args starts a router; give the command line of one of its models");
    }
    const char * own = strstr(output, "shapeproof: ");
    if (own) {
        return sp_fail(error, "--args cannot run this tree's llama-server: %.*s",
                       (int) strcspn(own, "\n") - (int) strlen("shapeproof: "), own + strlen("shapeproof: "));
    }
    if (!sp_bindings_get(&told, "n_batch")) {
        return refusal ? sp_fail(error, "llama-server refuses this command line: %s", redacted(refusal, invocation))
                       : sp_fail(error, "with this command line llama-server ends before it loads a model");
    }
    invocation->model = sp_bindings_get(&told, "model");
    invocation->mmproj = sp_bindings_get(&told, "mmproj");
    const char * flash_attn = sp_bindings_get(&told, "flash_attn");
    sp_bindings_set(&invocation->of_projector, "n_batch", sp_bindings_get(&told, "n_batch"));
    if (flash_attn && !sp_equal(flash_attn, "auto")) {
        sp_bindings_set(&invocation->of_projector, "flash_attn", flash_attn);
    }
    invocation->downloads = sp_bindings_get(&told, "download");
    invocation->samples = sp_bindings_get(&told, "samples");
    invocation->backends = backends_of(sp_bindings_get(&told, "backend"), error);
    for (size_t i = 0; i < told.count; i++) {
        if (sp_starts_with(told.items[i].name, "image_")) {
            SP_PUSH(&invocation->of_projector, told.items[i]);
        } else if (!sp_strings_contain(SP_STRINGS("model", "mmproj", "download", "samples", "backend"),
                                       told.items[i].name)) {
            SP_PUSH(&invocation->resolved, told.items[i]);
        }
    }
    return !error->message;
}

// `pairs` has a name, then its range.
static void add_setting(struct sp_settings * settings, const struct sp_strings * pairs) {
    struct sp_bindings setting = {0};
    for (size_t i = 0; i < pairs->count; i += 2) {
        sp_bindings_set(&setting, pairs->items[i], pairs->items[i + 1]);
    }
    SP_PUSH(settings, setting);
}

// An n_ctx that is left open is any that the server may fit to memory; a decode then gets a large one.
struct sp_settings sp_llama_stages_of(const struct sp_invocation * invocation) {
    const char * n_ctx = invocation->model ? "near 0" : "near 131072";
    struct sp_settings settings = {0};
    add_setting(&settings, SP_STRINGS("stage", "serve"));
    add_setting(&settings, SP_STRINGS("stage", "create"));
    add_setting(&settings, SP_STRINGS("stage", "decode", "history", "fresh, resumed", "n_ctx", n_ctx));
    add_setting(&settings, SP_STRINGS("stage", "encode", "n_ctx", n_ctx));
    add_setting(&settings, SP_STRINGS("stage", "reuse", "history", "resumed", "next_history", "resumed", "n_seqs", "1",
                                      "next_n_seqs", "1", "n_ctx", "near 16384"));
    if (invocation->samples) {
        add_setting(&settings,
                    SP_STRINGS("stage", "decode", "samplers", "true", "n_ctx", "near 4096", "n_tokens", "1..4"));
    }
    return settings;
}
