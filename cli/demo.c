#include "cli/demo.h"

#include "analyzer/plan/check.h"
#include "analyzer/report/report.h"
#include "analyzer/source/cache.h"
#include "profiles/profiles.h"

extern const struct sp_embedded sp_demo_files[];

// A file in the cache is named from its folder there, and a report quotes only those with a full path.
static void locate(struct sp_place * place, const char * folder) {
    place->file = place->file ? sp_format("%s/%s", folder, place->file) : NULL;
}

static bool show(const char * folder, const char * title, const struct sp_strings * flags, enum sp_verdict expected,
                 struct sp_error * error) {
    printf("%s\n\n", title);
    fflush(stdout);
    struct sp_result result = sp_check(&(struct sp_request) {.config = sp_format("%s/cli/demo/" SP_CONFIG_FILE, folder),
                                                             .profiles = sp_profiles,
                                                             .flags = *flags,
                                                             .gate.accepts_nothing = true});
    if (result.verdict == SP_ERROR) {
        return sp_fail(error, "%s", result.error);
    }
    result.title.root = folder;
    for (struct sp_finding * finding = result.findings.items; finding < result.findings.items + result.findings.count;
         finding++) {
        locate(&finding->place, folder);
        for (size_t i = 0; i < finding->tensors.count; i++) {
            locate(&finding->tensors.items[i].made_at, folder);
        }
    }
    sp_report_text(&result, stdout);
    return result.verdict == expected ||
           sp_fail(error, "the demo came out %s, not %s", sp_verdict_name(result.verdict), sp_verdict_name(expected));
}

bool sp_demo(struct sp_error * error) {
    const char * cache = sp_cache_open(error);
    const char * folder = cache ? sp_cache_unpack(cache, sp_demo_files, error) : NULL;
    return folder &&
           show(folder, "1. A graph builder that rounds its tokens up to whole sequences, but not its outputs:",
                &(struct sp_strings) {0}, SP_FAILED, error) &&
           show(folder, "\n2. The same builder, mended (-DFIXED):", SP_STRINGS("-DFIXED"), SP_PROVED, error);
}
