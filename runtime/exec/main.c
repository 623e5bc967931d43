// shapeproof-exec, which `shapeproof exec` starts. It can be copied to a machine with a GPU on its own.
#include "runtime/exec/exec.h"
#include "runtime/exec/usage.h"
#include "runtime/tally.h"
#include "runtime/target.h"

#include <ggml.h>

#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: shapeproof-exec CAPTURE [OPTIONS]\n"
    "\n"
    "Runs captured graphs on the GPU with seeded inputs, under shapeproof's rules, and compares each node with the "
    "CPU.\n"
    "ggml comes from LD_LIBRARY_PATH, else from the toolchain.\n"
    "\n";

static void print_help(void) {
    fputs(usage, stdout);
#define PRINT(name, value, help) printf("  %-20s %s\n", name " " value, help);
    SP_EXEC_OPTIONS(PRINT)
    PRINT("--cuda-arch", "N", "whose rules apply (default: the card's)")
    PRINT("--as-of", "YYYY-MM-DD", "the backend rules of that day (default: those of the graph's ggml)")
    PRINT("--format", "text|json", "of the report on standard output")
#undef PRINT
    puts("\nExit status: 0 passed, 1 failed, 2 error or no GPU, 3 some node was not checked.");
}

struct request {
    struct sp_exec_options options;
    bool against_ggml, help;
};

static uint64_t read_number(const char * name, const char * text, uint64_t least, struct sp_error * error) {
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno || number < least) {
        sp_fail(error, "--%s %s: give a whole number of %d or more", name, text, (int) least);
    }
    return number;
}

static void read_option(struct request * request, const char * name, const char * value, struct sp_error * error) {
    struct sp_exec_options * options = &request->options;
    request->help |= sp_equal(name, "help");
    options->dry_run |= sp_equal(name, "dry-run");
    options->time |= sp_equal(name, "time");
    // Each finding gets ggml's answer, not only the first.
    options->keep_going |= sp_equal(name, "keep-going") || sp_equal(name, "against");
    if (sp_equal(name, "seed")) {
        options->seed = read_number(name, value, 0, error);
    } else if (sp_equal(name, "graph")) {
        options->graph = read_number(name, value, 1, error);
    } else if (sp_equal(name, "against")) {
        request->against_ggml =
            sp_equal(value, "ggml-cuda") || sp_fail(error, "--against %s: the only backend is ggml-cuda", value);
    } else if (sp_equal(name, "format")) {
        options->json = sp_equal(value, "json");
        if (!options->json && !sp_equal(value, "text")) {
            sp_fail(error, "--format %s is not supported: the formats are text and json", value);
        }
    } else if (sp_equal(name, "as-of")) {
        options->as_of = value;
        if (!sp_is_date(value)) {
            sp_fail(error, "--as-of %s: give a date as YYYY-MM-DD", value);
        }
    } else if (sp_equal(name, "cuda-arch")) {
        options->cuda_arch = sp_read_cuda_arch(value);
        if (!options->cuda_arch) {
            sp_fail(error, "--cuda-arch %s: give a compute capability of 50 or more, such as 90", value);
        }
    }
}

static void read_request(int argc, char ** argv, struct request * request, struct sp_error * error) {
    static const struct option known[] = {{"dry-run", .has_arg = 0},
                                          {"keep-going", .has_arg = 0},
                                          {"time", .has_arg = 0},
                                          {"help", .has_arg = 0},
                                          {"against", .has_arg = 1},
                                          {"seed", .has_arg = 1},
                                          {"graph", .has_arg = 1},
                                          {"format", .has_arg = 1},
                                          {"as-of", .has_arg = 1},
                                          {"cuda-arch", .has_arg = 1},
                                          {0}};
    for (int index = 0, found; (found = getopt_long(argc, argv, ":h", known, &index)) != -1;) {
        if (found == '?' || found == ':') {
            sp_fail(error, found == '?' ? "unknown option %s" : "%s needs a value", argv[optind - 1]);
        } else {
            read_option(request, found == 'h' ? "help" : known[index].name, optarg, error);
        }
    }
    if (optind != argc - 1) {
        sp_fail(error, "name one capture: shapeproof exec GRAPH");
    }
    if (request->options.dry_run && (request->against_ggml || request->options.time)) {
        sp_fail(error, "--dry-run computes nothing, so it does not go with --against or --time");
    }
}

static void die_of_abort(const char * message) {
    fflush(stdout);
    fprintf(stderr, "shapeproof: error: ggml's CPU backend aborted on a node that breaks no rule: %s\n", message);
    _exit(SP_EXEC_ERROR);
}

int main(int argc, char ** argv) {
    struct request request = {.options = {.report = stdout, .rules = getenv(SP_RULES_VARIABLE)}};
    struct sp_error error = {0};
    read_request(argc, argv, &request, &error);
    if (request.help) {
        print_help();
        return EXIT_SUCCESS;
    }
    ggml_set_abort_callback(die_of_abort);
    struct sp_exec_result result = error.message
                                       ? sp_exec_refuse(error.message, &request.options)
                                       : sp_exec_capture(argv[optind], &request.options, request.against_ggml);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        result = sp_exec_refuse("cannot write the report", &(struct sp_exec_options) {0});
    }
    if (result.verdict == SP_EXEC_ERROR) {
        fprintf(stderr, "shapeproof: error: %s\n", result.error);
    }
    return (int) result.verdict;
}
