#include "analyzer/report/report.h"
#include "cli/demo.h"
#include "cli/exec.h"
#include "cli/explain.h"
#include "cli/init.h"
#include "cli/run.h"
#include "runtime/exec/usage.h"

#include <errno.h>
#include <string.h>

static const char usage[] =
    "usage: shapeproof check [HARNESS...] [OPTIONS] [-- COMPILER_FLAGS]\n"
    "       shapeproof check CAPTURE... [OPTIONS]\n"
    "       shapeproof run [OPTIONS] -- PROGRAM ARGS...\n"
    "       shapeproof exec CAPTURE|HARNESS [OPTIONS]\n"
    "       shapeproof init [-p BUILD_DIR]\n"
    "       shapeproof explain [RULE]\n"
    "       shapeproof demo\n"
    "\n"
    "check proves that a ggml program builds valid graphs over whole ranges of its settings, or shows a setting that\n"
    "fails. With no harness, it uses " SP_CONFIG_FILE ", or the profile of the tree that -p names.\n"
    "init writes a starting harness and that file.\n"
    "\n"
    "  -p BUILD_DIR         the folder of a compile_commands.json; without it, the installed ggml is used\n"
    "  --arch NAME,...|all  llama.cpp architectures (default: llama)\n"
    "  --model FILE.gguf    your own model instead; only its header is read\n"
    "  --args 'FLAGS'       answer for one llama-server command line\n"
    "  --save-models DIR    keep the synthetic models, as sparse GGUF files\n"
    "  --coverage           list the graph-building calls that were proved, fail, or were not reached\n"
    "  --set NAME=V         replace a parameter's range; also NAME=LO..HI and NAME=A,B,C\n"
    "  --full               every combination of the options, instead of the short list of settings\n"
    "  --timeout SECONDS    for covering the ranges; compiling does not count\n"
    "  --capture FILE       write the graph at each finding's witness, for exec\n"
    "  --format text|json\n"
    "\n"
    "run checks each graph of an unmodified program before it is computed.\n"
    "\n"
    "  --keep-going         report each place once and go on, instead of aborting\n"
    "  --capture FILE       write the graphs, without their data, for check to read\n"
    "\n"
    "exec runs a captured graph, or a harness's witnesses, on the GPU with seeded inputs, and compares each node with\n"
    "the CPU. It also takes --format, and for a harness -p, --arch, --model, --args, --set and --timeout.\n"
    "\n" SP_EXEC_USAGE "  --ggml BUILD_DIR     your own build of ggml, for the CPU's results and for --against\n"
    "\n"
    "All three take:\n"
    "\n"
    "  --backend cpu|cuda   whose rules apply (default: those that are built, or really used); not exec\n"
    "  --cuda-arch N        the compute capability (default: 90)\n"
    "  --as-of YYYY-MM-DD   the backend rules of that day\n"
    "  --rules FILE.c       rules for the project's own operations\n"
    "  --config FILE        instead of " SP_CONFIG_FILE "\n"
    "\n"
    "Exit status: 0 proved, 1 failed, 2 error, 3 unknown.\n"
    "If run saw graphs and no violation, it exits as the program does.\n";

static int fail(const char * message) {
    fprintf(stderr, "shapeproof: error: %s\n", message);
    return SP_ERROR;
}

static int help(void) {
    fputs(usage, stdout);
    return EXIT_SUCCESS;
}

static int check(const struct sp_strings * words) {
    struct sp_options options;
    struct sp_error error = {0};
    bool parsed = sp_options_parse(SP_COMMAND_CHECK, words, &options, &error);
    if (options.help) {
        return help();
    }
    struct sp_result result =
        parsed ? sp_check(&options.request) : (struct sp_result) {.verdict = SP_ERROR, .error = error.message};
    if (options.json) {
        sp_report_json(&result, stdout);
    } else if (result.verdict != SP_ERROR) {
        sp_report_text(&result, stdout);
    }
    return result.verdict == SP_ERROR ? fail(result.error) : (int) result.verdict;
}

static int run(const struct sp_strings * words) {
    struct sp_options options;
    struct sp_error error = {0};
    bool parsed = sp_options_parse(SP_COMMAND_RUN, words, &options, &error);
    if (options.help) {
        return help();
    }
    int status = parsed ? sp_run(&options, &error) : SP_ERROR;
    return error.message ? fail(error.message) : status;
}

static int exec(const struct sp_strings * words) {
    struct sp_options options;
    struct sp_error error = {0};
    bool parsed = sp_options_parse(SP_COMMAND_EXEC, words, &options, &error);
    if (options.help) {
        return help();
    }
    int status = parsed ? sp_exec(&options, &error) : SP_ERROR;
    if (error.message && options.json) {
        sp_report_json(&(struct sp_result) {.verdict = SP_ERROR, .error = error.message}, stdout);
    }
    return error.message ? fail(error.message) : status;
}

static int dispatch(const char * command, const struct sp_strings * words) {
    struct sp_error error = {0};
    if (sp_equal(command, "check")) {
        return check(words);
    }
    if (sp_equal(command, "run")) {
        return run(words);
    }
    if (sp_equal(command, "exec")) {
        return exec(words);
    }
    if (sp_strings_contain(SP_STRINGS("--help", "-h", "help"), command) || sp_strings_contain(words, "--help")) {
        return help();
    }
    if (sp_equal(command, "explain")) {
        return sp_explain(words, &error) ? EXIT_SUCCESS : fail(error.message);
    }
    if (sp_equal(command, "init")) {
        return sp_init(words, &error) ? EXIT_SUCCESS : fail(error.message);
    }
    if (sp_equal(command, "demo")) {
        return words->count ? fail("demo takes no arguments") : sp_demo(&error) ? EXIT_SUCCESS : fail(error.message);
    }
    return fail(sp_format("unknown command '%s': the commands are check, run, exec, init, explain and demo", command));
}

int main(int argc, const char ** argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return SP_ERROR;
    }
    int status = dispatch(argv[1], &(struct sp_strings) {argv + 2, (size_t) argc - 2, 0});
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    return written ? status : fail(sp_format("cannot write the report: %s", strerror(errno)));
}
