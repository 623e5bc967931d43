#include "analyzer/report/report.h"
#include "cli/demo.h"
#include "cli/options.h"

#include <errno.h>
#include <string.h>

static const char usage[] =
    "usage: shapeproof check [HARNESS...] [OPTIONS] [-- COMPILER_FLAGS]\n"
    "       shapeproof demo\n"
    "\n"
    "Proves that a ggml program builds valid graphs over whole ranges of its settings, or shows a setting that fails.\n"
    "With no harness, check uses " SP_CONFIG_FILE ", or the profile of the tree that -p names.\n"
    "\n"
    "  -p BUILD_DIR         the folder of a compile_commands.json; without it, the installed ggml is used\n"
    "  --config FILE        instead of " SP_CONFIG_FILE "\n"
    "  --arch NAME,...|all  llama.cpp architectures (default: llama)\n"
    "  --set NAME=V         replace a parameter's range; also NAME=LO..HI and NAME=A,B,C\n"
    "  --full               every combination of the options, instead of the short list of settings\n"
    "  --backend cpu|cuda   whose rules apply (default: those that the compile database builds, else cpu)\n"
    "  --cuda-arch N        the compute capability (default: 90)\n"
    "  --as-of YYYY-MM-DD   the backend rules of that day\n"
    "  --timeout SECONDS    for covering the ranges; compiling does not count\n"
    "  --format text|json\n"
    "\n"
    "Exit status: 0 proved, 1 failed, 2 error, 3 unknown.\n";

static enum sp_verdict fail(const char * message) {
    fprintf(stderr, "shapeproof: error: %s\n", message);
    return SP_ERROR;
}

static enum sp_verdict check(const struct sp_strings * words) {
    struct sp_options options;
    struct sp_error error = {0};
    bool parsed = sp_options_parse(words, &options, &error);
    if (options.help) {
        fputs(usage, stdout);
        return SP_PROVED;
    }
    struct sp_result result =
        parsed ? sp_check(&options.request) : (struct sp_result) {.verdict = SP_ERROR, .error = error.message};
    if (options.json) {
        sp_report_json(&result, stdout);
    } else if (result.verdict != SP_ERROR) {
        sp_report_text(&result, stdout);
    }
    return result.verdict == SP_ERROR ? fail(result.error) : result.verdict;
}

static enum sp_verdict run(const char * command, const struct sp_strings * words) {
    if (sp_equal(command, "check")) {
        return check(words);
    }
    if (sp_equal(command, "demo")) {
        struct sp_error error = {0};
        return words->count ? fail("demo takes no arguments") : sp_demo(&error) ? SP_PROVED : fail(error.message);
    }
    if (sp_strings_contain(SP_STRINGS("--help", "-h", "help"), command)) {
        fputs(usage, stdout);
        return SP_PROVED;
    }
    return fail(sp_format("unknown command '%s': the commands are check and demo", command));
}

int main(int argc, const char ** argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return SP_ERROR;
    }
    enum sp_verdict verdict = run(argv[1], &(struct sp_strings) {argv + 2, (size_t) argc - 2, 0});
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    return (int) (written ? verdict : fail(sp_format("cannot write the report: %s", strerror(errno))));
}
