#include "cli/options.h"

#include "analyzer/gate/shards.h"
#include "analyzer/source/unit.h"
#include "base/redact.h"
#include "base/words.h"
#include "runtime/target.h"

#include <string.h>

static void add_range(struct sp_bindings * ranges, const char * text, struct sp_error * error) {
    const char * equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1 + strspn(equals + 1, " ")]) {
        sp_fail(error, "--set %s: write NAME=V, NAME=LO..HI or NAME=A,B,C", text);
        return;
    }
    const char * name = sp_format("%.*s", (int) strcspn(text, " ="), text);
    const char * earlier = sp_bindings_get(ranges, name);
    if (earlier && !sp_equal(earlier, equals + 1)) {
        sp_fail(error, "--set gives %s twice; for both values write %s=%s,%s", name, name, earlier, equals + 1);
    }
    sp_bindings_set(ranges, name, equals + 1);
}

static void read_shard(struct sp_shard * shard, const char * value, struct sp_error * error) {
    char *slash = NULL, *end = NULL;
    long index = strtol(value, &slash, 10), count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || index < 1 || index > count || count > SP_MAX_SHARDS) {
        sp_fail(error, "--shard %s: write I/N, with I from 1 to N and N up to %d", value, SP_MAX_SHARDS);
    }
    *shard = (struct sp_shard) {(int) index, (int) count, NULL};
}

static void read_audits(struct sp_request * request, const char * value, struct sp_error * error) {
    enum { MAX_AUDITS = 100000 };
    size_t count = strtoul(value, NULL, 10);
    if (value[strspn(value, "0123456789")] || count > MAX_AUDITS) {
        sp_fail(error, "--audit %s: give a number of points from 0 to %d", value, MAX_AUDITS);
    }
    request->n_audits = sp_duplicate(&count, 1, sizeof count);
}

// Where an option that is taken as it stands is kept, or NULL.
static const char ** place_of(struct sp_options * options, const char * name) {
    const struct {
        const char *name, **place;
    } places[] = {{"-p", &options->request.build},
                  {"--config", &options->request.config},
                  {"--capture", &options->request.capture},
                  {"--model", &options->request.model},
                  {"--args", &options->request.arguments},
                  {"--save-models", &options->request.save_models},
                  {"--backend", &options->request.backend},
                  {"--baseline", &options->request.gate.baseline},
                  {"--changed", &options->request.changed},
                  {"--format", &options->format},
                  {"--finding", &options->finding},
                  {"--output", &options->output},
                  {"--certificate", &options->request.certificate},
                  {"--ggml", &options->ggml}};
    for (size_t i = 0; i < SP_COUNT(places); i++) {
        if (sp_equal(places[i].name, name)) {
            return places[i].place;
        }
    }
    return NULL;
}

static void read_option(struct sp_options * options, const char * name, const char * value, struct sp_error * error) {
    struct sp_request * request = &options->request;
    const char ** place = place_of(options, name);
    if (!*value) {
        sp_fail(error, "%s needs a value", name);
    } else if (place) {
        *place = value;
    } else if (sp_equal(name, "--arch")) {
        request->arch = request->arch ? sp_format("%s,%s", request->arch, value) : value;
    } else if (sp_equal(name, "--rules")) {
        SP_PUSH(&request->rules, value);
    } else if (sp_equal(name, "--set")) {
        add_range(&request->ranges, value, error);
    } else if (sp_equal(name, "--enable")) {
        SP_PUSH(&request->lint_rules, value);
    } else if (sp_equal(name, "--audit")) {
        read_audits(request, value, error);
    } else if (sp_equal(name, "--shard")) {
        read_shard(&request->shard, value, error);
    } else if (sp_equal(name, "--cuda-arch")) {
        request->cuda_arch = sp_format("%d", sp_read_cuda_arch(value));
        if (!sp_read_cuda_arch(value)) {
            sp_fail(error, "--cuda-arch %s: give a compute capability of 50 or more, such as 90", value);
        }
    } else if (sp_equal(name, "--as-of")) {
        request->as_of = value;
        if (!sp_is_date(value)) {
            sp_fail(error, "--as-of %s: give a date as YYYY-MM-DD", value);
        }
    } else if (sp_strings_contain(SP_STRINGS("--timeout", "--budget"), name) &&
               !sp_parse_seconds(value, sp_equal(name, "--budget") ? &request->budget : &request->timeout)) {
        sp_fail(error, "%s %s: give a positive number of seconds", name, value);
    }
}

static const char * read_value(const struct sp_option_entry * option, const struct sp_strings * words, size_t * index) {
    const char *equals = strchr(words->items[*index], '='),
               *next = *index + 1 < words->count ? words->items[*index + 1] : NULL;
    if (!equals && sp_equal(option->name, "--changed") &&
        (!next || *next == '-' || sp_is_c_source(next) || sp_is_cpp_source(next))) {
        return "HEAD";
    }
    return equals ? equals + 1 : next ? words->items[++*index] : "";
}

static void read_switch(struct sp_options * options, const char * name) {
    options->request.full |= sp_equal(name, "--full");
    options->request.coverage |= sp_equal(name, "--coverage");
    options->request.reuse |= sp_equal(name, "--reuse");
    options->request.gate.writes_baseline |= sp_equal(name, "--write-baseline");
    options->request.gate.no_baseline |= sp_equal(name, "--no-baseline");
    options->keep_going |= sp_equal(name, "--keep-going");
    SP_PUSH(&options->for_executor, name);
}

static void read_valued(struct sp_options * options, const struct sp_option_entry * option, const char * value,
                        struct sp_error * error) {
    struct sp_strings choices = sp_option_choices(option);
    if (*value && choices.count && !sp_strings_contain(&choices, value)) {
        sp_fail(error, "%s %s is not supported: give %s", option->name, value, sp_strings_join(&choices, " or "));
        return;
    }
    read_option(options, option->name, value, error);
    if (sp_strings_contain(SP_STRINGS("--against", "--graph", "--seed", "--format", "--cuda-arch", "--as-of"),
                           option->name)) {
        sp_strings_extend(&options->for_executor, SP_STRINGS(option->name, value));
    }
}

// Reads one operand, or one option with its value.
static void read_word(enum sp_command_name command, const struct sp_strings * words, size_t * index,
                      struct sp_options * options, struct sp_error * error) {
    const char *word = words->items[*index], *name = sp_format("%.*s", (int) strcspn(word, "="), word);
    const struct sp_option_entry * option = sp_option_find(command, name);
    if (*word != '-') {
        SP_PUSH(&options->request.harness, word);
    } else if (sp_equal(word, "--help") || sp_equal(word, "-h")) {
        options->help = true;
    } else if (!option || (!*option->value && !sp_equal(word, name))) {
        struct sp_strings names = sp_option_names(command);
        const char * suggestion = sp_starts_with(name, "--") ? sp_strings_suggest(&names, name) : "";
        sp_fail(error, "unknown option %s%s",
                option || strchr("DUILlW", word[1]) ? sp_name_redact(word) : sp_word_redact("", word),
                *suggestion || command == SP_COMMAND_MERGE ? suggestion
                : command == SP_COMMAND_RUN                ? "; the program goes after --"
                                                           : "; compiler flags go after --");
    } else if (*option->value) {
        read_valued(options, option, read_value(option, words, index), error);
    } else {
        read_switch(options, name);
    }
}

// A word for a bug report, with none of the secrets that a server's flags or a macro may hold.
static const char * repeated(const char * previous, const char * word) {
    const char *value = strchr(word, '='), *name = sp_format("%.*s", (int) strcspn(word, "="), word);
    if (sp_equal(previous, "--args") || (value && sp_equal(name, "--args"))) {
        struct sp_strings flags = {0};
        sp_words_split(sp_equal(previous, "--args") ? word : value + 1, &flags);
        flags = sp_command_redact(&flags);
        return sp_format("%s%s",
                         sp_equal(previous, "--args") ? "" : "--args=", sp_word_quoted(sp_strings_join(&flags, " ")));
    }
    bool is_macro = value && (sp_starts_with(word, "-D") || sp_equal(previous, "-D"));
    return sp_word_quoted(is_macro && (sp_names_secret(name) || strstr(value, "://")) ? sp_name_redact(word) : word);
}

bool sp_options_parse(enum sp_command_name command, const struct sp_strings * words, struct sp_options * options,
                      struct sp_error * error) {
    bool runs = command == SP_COMMAND_RUN;
    *options = (struct sp_options) {.format = "text"};
    size_t i = 0;
    for (; i < words->count && !sp_equal(words->items[i], "--") && !(runs && *words->items[i] != '-'); i++) {
        size_t first = i;
        read_word(command, words, &i, options, error);
        for (size_t j = first; j <= i && !sp_strings_match(SP_STRINGS("--output*", "--finding*"), words->items[first]);
             j++) {
            SP_PUSH(&options->for_check, repeated(j > first ? words->items[first] : "", words->items[j]));
        }
    }
    struct sp_strings * rest = runs ? &options->program : &options->request.flags;
    for (size_t first = i; i < words->count; i++) {
        SP_PUSH(&options->for_check, repeated(i ? words->items[i - 1] : "", words->items[i]));
        if (i > first || !sp_equal(words->items[i], "--")) {
            SP_PUSH(rest, words->items[i]);
        }
    }
    if (options->request.arguments && sp_names_captures(&options->request)) {
        sp_fail(error, "--args takes the server's flags as one word: put them in quotes");
    }
    if (sp_equal(options->format, "html") && command == SP_COMMAND_CHECK && !sp_names_captures(&options->request)) {
        options->request.maps = options->request.coverage = true;
    }
    return !error->message;
}
