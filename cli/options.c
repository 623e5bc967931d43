#include "cli/options.h"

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

static void read_format(struct sp_options * options, const char * value, struct sp_error * error) {
    options->json = sp_equal(value, "json");
    if (!options->json && !sp_equal(value, "text")) {
        sp_fail(error, "--format %s is not supported: the formats are text and json", value);
    }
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
    } else if (sp_equal(name, "--format")) {
        read_format(options, value, error);
    } else if (sp_equal(name, "--backend")) {
        request->backend = value;
        if (!sp_equal(value, "cpu") && !sp_equal(value, "cuda")) {
            sp_fail(error, "--backend %s: there are rules for cpu and cuda", value);
        }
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
    } else if (sp_equal(name, "--timeout") && !sp_parse_seconds(value, &request->timeout)) {
        sp_fail(error, "--timeout %s: give a positive number of seconds", value);
    }
}

static const char * read_value(const struct sp_strings * words, size_t * index) {
    const char * equals = strchr(words->items[*index], '=');
    return equals ? equals + 1 : *index + 1 < words->count ? words->items[++*index] : "";
}

static void read_switch(struct sp_options * options, const char * name) {
    options->request.full |= sp_equal(name, "--full");
    options->request.coverage |= sp_equal(name, "--coverage");
    options->keep_going |= sp_equal(name, "--keep-going");
    options->help |= sp_equal(name, "--help") || sp_equal(name, "-h");
}

bool sp_options_parse(enum sp_command_name command, const struct sp_strings * words, struct sp_options * options,
                      struct sp_error * error) {
    bool runs = command == SP_COMMAND_RUN;
    const struct sp_strings * switches = command == SP_COMMAND_EXEC
                                             ? SP_STRINGS("-h", "--help", "--keep-going", "--dry-run", "--time")
                                         : runs ? SP_STRINGS("-h", "--help", "--keep-going")
                                                : SP_STRINGS("-h", "--help", "--full", "--coverage");
    const struct sp_strings * const valued[] = {
        [SP_COMMAND_CHECK] = SP_STRINGS("--backend", "--capture", "-p", "--arch", "--set", "--format", "--model",
                                        "--args", "--save-models", "--timeout"),
        [SP_COMMAND_RUN] = SP_STRINGS("--backend", "--capture"),
        [SP_COMMAND_EXEC] = SP_STRINGS("--against", "--ggml", "--graph", "--seed", "-p", "--arch", "--model", "--args",
                                       "--set", "--format", "--timeout")};
    const struct sp_strings * common = SP_STRINGS("--config", "--rules", "--cuda-arch", "--as-of");
    const struct sp_strings * passed_on =
        SP_STRINGS("--against", "--graph", "--seed", "--format", "--cuda-arch", "--as-of");
    *options = (struct sp_options) {0};
    size_t i = 0;
    for (; i < words->count && !sp_equal(words->items[i], "--") && !(runs && *words->items[i] != '-'); i++) {
        const char * word = words->items[i];
        const char * name = sp_format("%.*s", (int) strcspn(word, "="), word);
        if (*word != '-') {
            SP_PUSH(&options->request.harness, word);
        } else if (sp_strings_contain(switches, word)) {
            read_switch(options, word);
            SP_PUSH(&options->for_executor, word);
        } else if (!sp_strings_contain(valued[command], name) && !sp_strings_contain(common, name)) {
            sp_fail(error, "unknown option %s; %s after --", word, runs ? "the program goes" : "compiler flags go");
        } else {
            const char * value = read_value(words, &i);
            read_option(options, name, value, error);
            sp_strings_extend(&options->for_executor,
                              sp_strings_contain(passed_on, name) ? SP_STRINGS(name, value) : &(struct sp_strings) {0});
        }
    }
    struct sp_strings * rest = runs ? &options->program : &options->request.flags;
    for (i += i < words->count && sp_equal(words->items[i], "--"); i < words->count; i++) {
        SP_PUSH(rest, words->items[i]);
    }
    return !error->message;
}
