#include "analyzer/report/report.h"
#include "analyzer/repro/repro.h"
#include "base/redact.h"
#include "base/version.h"
#include "cli/cache.h"
#include "cli/completion.h"
#include "cli/demo.h"
#include "cli/exec.h"
#include "cli/explain.h"
#include "cli/help.h"
#include "cli/init.h"
#include "cli/run.h"

#include <errno.h>
#include <string.h>

static void print(const struct sp_result * result, const char * format) {
    if (!sp_equal(format, "text")) {
        (sp_equal(format, "json")    ? sp_report_json
         : sp_equal(format, "sarif") ? sp_report_sarif
                                     : sp_report_html)(result, stdout);
    } else if (result->verdict != SP_ERROR) {
        sp_report_text(result, stdout);
    }
}

static int report(const struct sp_result * result, const struct sp_options * options, struct sp_error * error) {
    if (result->verdict == SP_ERROR) {
        sp_fail(error, "%s", result->error);
    } else {
        print(result, options->format);
    }
    return result->verdict == SP_PASSED ? EXIT_SUCCESS : (int) result->verdict;
}

static int show_shapes(const struct sp_options * options, struct sp_error * error) {
    struct sp_drawing drawing = {0};
    if (!sp_shapes(&options->request, options->shapes, &drawing, error)) {
        return SP_ERROR;
    }
    if (sp_equal(options->format, "json")) {
        json_dumpf(sp_drawing_to_json(&drawing), stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        (sp_equal(options->format, "html") ? sp_drawing_html : sp_drawing_text)(&drawing, stdout);
    }
    return EXIT_SUCCESS;
}

static int perform(enum sp_command_name command, const struct sp_options * options, struct sp_error * error) {
    const struct sp_request * request = &options->request;
    if (command == SP_COMMAND_RUN || command == SP_COMMAND_EXEC) {
        return (command == SP_COMMAND_RUN ? sp_run : sp_exec)(options, error);
    }
    if (command == SP_COMMAND_SHAPES) {
        return show_shapes(options, error);
    }
    if (command == SP_COMMAND_REPRO) {
        struct sp_repro_options repro = {
            options->output ? options->output : "shapeproof-repro", options->finding,
            sp_format("shapeproof repro %s",
                      options->for_check.count ? sp_strings_join(&options->for_check, " ") : "")};
        return sp_repro(*request, &repro, error) ? EXIT_SUCCESS : SP_ERROR;
    }
    struct sp_result result = (command == SP_COMMAND_CHECK  ? sp_check
                               : command == SP_COMMAND_LINT ? sp_lint
                                                            : sp_merge)(request);
    return report(&result, options, error);
}

static int with_options(enum sp_command_name command, const struct sp_strings * words, struct sp_error * error) {
    struct sp_options options;
    bool parsed = sp_options_parse(command, words, &options, error);
    if (options.help) {
        error->message = NULL;
        sp_help_print_command(command, stdout);
        return EXIT_SUCCESS;
    }
    int status = parsed ? perform(command, &options, error) : SP_ERROR;
    if (error->message) {
        print(&(struct sp_result) {.verdict = SP_ERROR, .error = error->message}, options.format);
    }
    return status;
}

// The status counts only if `error` stays empty.
static int dispatch(const char * name, const struct sp_strings * words, struct sp_error * error) {
    bool asks_for_help = sp_strings_contain(SP_STRINGS("--help", "-h", "help"), name);
    const char * topic = asks_for_help && words->count ? words->items[0] : name;
    enum sp_command_name command = 0;
    while (command < SP_N_COMMANDS && !sp_equal(sp_commands[command].name, topic)) {
        command++;
    }
    if (command <= SP_COMMAND_EXEC && !asks_for_help) {
        return with_options(command, words, error);
    }
    if (asks_for_help || sp_strings_contain(words, "--help") || sp_strings_contain(words, "-h")) {
        command < SP_N_COMMANDS ? sp_help_print_command(command, stdout) : sp_help_print(stdout);
    } else if (sp_equal(name, "--version")) {
        puts("shapeproof " SP_VERSION);
    } else if (command == SP_N_COMMANDS) {
        struct sp_strings names = sp_command_names();
        sp_fail(error, "unknown command '%s'%s: the commands are %s", sp_name_redact(name),
                sp_strings_suggest(&names, name), sp_strings_join(&names, ", "));
    } else if (command == SP_COMMAND_DEMO) {
        words->count ? sp_fail(error, "demo takes no arguments") : sp_demo(error);
    } else {
        (command == SP_COMMAND_EXPLAIN ? sp_explain
         : command == SP_COMMAND_INIT  ? sp_init
         : command == SP_COMMAND_CACHE ? sp_cache
                                       : sp_completion)(words, error);
    }
    return EXIT_SUCCESS;
}

int main(int argc, const char ** argv) {
    if (argc < 2) {
        sp_help_print(stderr);
        return SP_ERROR;
    }
    struct sp_error error = {0};
    int status = dispatch(argv[1], &(struct sp_strings) {argv + 2, (size_t) argc - 2, 0}, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        sp_fail(&error, "cannot write the report: %s", strerror(errno));
    }
    if (error.message) {
        fprintf(stderr, "shapeproof: error: %s\n", error.message);
    }
    return error.message ? SP_ERROR : status;
}
