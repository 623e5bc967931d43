#include "base/options.h"

#include "base/redact.h"

#include <ctype.h>
#include <string.h>

struct sp_strings sp_option_names(struct sp_grammar grammar) {
    struct sp_strings names = {0};
    for (const struct sp_option_entry * option = grammar.options; option->name; option++) {
        if (option->commands >> grammar.command & 1) {
            SP_PUSH(&names, option->name);
        }
    }
    SP_PUSH(&names, "--help");
    return names;
}

struct sp_strings sp_option_choices(const struct sp_option_entry * option) {
    struct sp_strings choices = {0};
    for (const char * at = option->value; islower((unsigned char) *at); at += strcspn(at, "|,"), at += *at == '|') {
        SP_PUSH(&choices, sp_format("%.*s", (int) strcspn(at, "|,"), at));
    }
    return choices;
}

static bool is_among(const struct sp_strings * choices, const char * value, bool may_be_list) {
    size_t length = strcspn(value, may_be_list ? "," : "");
    return sp_strings_contain(choices, sp_format("%.*s", (int) length, value)) &&
           (!value[length] || is_among(choices, value + length + 1, true));
}

void sp_options_print(struct sp_grammar grammar, FILE * stream) {
    const char * separator = "\n";
    for (const struct sp_option_entry * option = grammar.options; option->name; option++) {
        if (option->commands >> grammar.command & 1) {
            fprintf(stream, "%s  %-30s %s\n", separator, sp_format("%s %s", option->name, option->value), option->help);
            separator = "";
        }
    }
}

struct sp_argument sp_argument_read(struct sp_grammar grammar, const struct sp_strings * words, size_t * next,
                                    struct sp_error * error) {
    const char *word = words->items[(*next)++], *equals = strchr(word, '='),
               *name = sp_format("%.*s", (int) strcspn(word, "="), word);
    if (*word != '-' || sp_equal(word, "--help") || sp_equal(word, "-h")) {
        return *word == '-' ? (struct sp_argument) {"--help", NULL} : (struct sp_argument) {NULL, word};
    }
    const struct sp_option_entry * option = grammar.options;
    while (option->name && !(option->commands >> grammar.command & 1 && sp_equal(option->name, name))) {
        option++;
    }
    if (!option->name || (!*option->value && equals)) {
        struct sp_strings names = sp_option_names(grammar);
        const char * suggestion = sp_starts_with(name, "--") ? sp_strings_suggest(&names, name) : "";
        sp_fail(error, "unknown option %s%s",
                option->name || strchr("DUILlW", word[1]) ? sp_name_redact(word) : sp_word_redact("", word),
                *suggestion ? suggestion : grammar.advice);
        return (struct sp_argument) {"", NULL};
    }
    if (!equals && (!*option->value || *option->value == '[')) {
        return (struct sp_argument) {option->name, NULL};
    }
    const char * value = equals ? equals + 1 : *next < words->count ? words->items[(*next)++] : "";
    struct sp_strings choices = sp_option_choices(option);
    bool is_valid =
        !*value ? sp_fail(error, "%s needs a value", name)
                : !choices.count || is_among(&choices, value, sp_ends_with(option->value, ",...")) ||
                      sp_fail(error, "%s %s is not supported: give %s", name, value, sp_strings_join(&choices, " or "));
    return (struct sp_argument) {is_valid ? option->name : "", value};
}
