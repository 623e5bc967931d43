#include "base/redact.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SMALL "abcdefghijklmnopqrstuvwxyz"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { MAX_NUMBER = 11, MAX_LABEL = 8, MAX_SHORT_OPTION = 6, MAX_LONG_OPTION = 48, MAX_FILE_NAME = 255 };

static bool consists_of(const char * text, const char * characters, size_t most) {
    return !text[strspn(text, characters)] && strlen(text) <= most;
}

static bool is_named(const char * name, const struct sp_strings * patterns) {
    char * plain = sp_format("%s", name);
    for (char * c = plain; *c; c++) {
        *c = (char) (*c == '_' ? '-' : tolower((unsigned char) *c));
    }
    bool matches = sp_strings_match(patterns, plain);
    free(plain);
    return matches;
}

bool sp_names_secret(const char * name) {
    return is_named(name, SP_STRINGS("*key*", "*token", "*token[!s]*", "*pass*", "*secret*", "*auth*", "*cred*",
                                     "*-pin", "*-pw", "*-pwd", "*-otp", "-hft"));
}

static const char * file_name_of(const char * path) {
    const char * name = basename(path);
    return !strpbrk(path, ":=") && consists_of(name, SMALL CAPITALS DIGITS "._+-", MAX_FILE_NAME) ? name : SP_HIDDEN;
}

static const char * redact_value(const char * option, const char * value) {
    if (sp_names_secret(option)) {
        return SP_HIDDEN;
    }
    bool is_label = is_named(option, SP_STRINGS("-ct[kv]", "-ct[kv]d", "--cache-type-*", "-fa", "--flash-attn",
                                                "--pooling", "-sm", "--split-mode")) &&
                    consists_of(value, SMALL DIGITS "_,", (size_t) 3 * MAX_LABEL) && strcspn(value, ",") <= MAX_LABEL;
    is_label |= is_named(option, SP_STRINGS("--spec-type")) &&
                sp_strings_match(SP_STRINGS("draft-*", "ngram-*"), value) &&
                consists_of(value, SMALL DIGITS "-,", MAX_LONG_OPTION);
    return is_label || consists_of(value, DIGITS "-.,", MAX_NUMBER) ? value
           : sp_ends_with(value, ".gguf")                           ? file_name_of(value)
                                                                    : SP_HIDDEN;
}

// A short option may have its value attached, as in -pSECRET.
static bool is_option_name(const char * name) {
    return sp_starts_with(name, "--")
               ? consists_of(name, SMALL CAPITALS DIGITS "-_", MAX_LONG_OPTION)
               : consists_of(name, SMALL "-", MAX_SHORT_OPTION) ||
                     sp_strings_match(SP_STRINGS("-no-[a-z][a-z][a-z]"), name) || consists_of(name + 2, DIGITS, 3);
}

const char * sp_word_redact(const char * previous, const char * word) {
    const char * option = *previous == '-' && !strchr(previous, '=') ? previous : "";
    if (*word != '-' || !word[1] || isdigit((unsigned char) word[1]) || sp_names_secret(option)) {
        return redact_value(option, word);
    }
    const char *name = sp_format("%.*s", (int) strcspn(word, "="), word), *value = strchr(word, '=');
    return !is_option_name(name) ? sp_format("%.2s" SP_HIDDEN, word)
           : value               ? sp_format("%s=%s", name, redact_value(name, value + 1))
                                 : word;
}

struct sp_strings sp_command_redact(const struct sp_strings * words) {
    struct sp_strings shown = {0};
    for (size_t i = 0; i < words->count; i++) {
        SP_PUSH(&shown, i || *words->items[0] == '-' ? sp_word_redact(i ? words->items[i - 1] : "", words->items[i])
                                                     : file_name_of(sp_name_redact(words->items[0])));
    }
    return shown;
}

const char * sp_name_redact(const char * word) {
    size_t length = strcspn(word, "=:");
    const char * argument = strstr(word, " -");
    length = argument && (size_t) (argument - word) < length ? (size_t) (argument - word) : length;
    return word[length] ? sp_format("%.*s" SP_HIDDEN, (int) length + 1, word) : word;
}

const char * sp_flag_redact(const char * flag) {
    return (strchr(flag, '=') && sp_names_secret(sp_format("%.*s", (int) strcspn(flag, "="), flag))) ||
                   strstr(flag, "://")
               ? sp_name_redact(flag)
               : flag;
}
