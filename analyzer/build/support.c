#include "analyzer/build/support.h"

#include "analyzer/source/cache.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"
#include "base/process.h"
#include <fnmatch.h>

struct sp_unit sp_support_unit(const char * folder, const char * file) {
    struct sp_unit unit = {
        .file = file, .directory = folder, .origin = SP_ORIGIN_SUPPORT, .is_cpp = file && sp_is_cpp_source(file)};
    sp_strings_extend(&unit.flags, SP_STRINGS(unit.is_cpp ? "-std=c++17" : "-std=c11", "-D_GNU_SOURCE",
                                              sp_format("-I%s", folder), sp_format("-I%s/runtime/include", folder)));
    return unit;
}

enum { TRACED = 1, CONFIRMING = 2, CAPTURING = 4, NATIVE = CONFIRMING | CAPTURING, ALL = TRACED | NATIVE };

// The first row that matches a file says which programs have it, and how it is compiled.
static const struct support {
    const char * pattern;
    unsigned programs;
    enum { ON_ITS_OWN, WITH_SHADOWS, AGAINST_GGML } way; // the last has shadows too
} supports[] = {
    {"tracer/instrumented/*", TRACED, AGAINST_GGML},
    {"tracer/*", TRACED, ON_ITS_OWN},
    {"term/reserve.c", 0, ON_ITS_OWN},
    {"term/*", TRACED, ON_ITS_OWN},
    {"rules/history.c", ALL, ON_ITS_OWN},
    {"rules/*", ALL, WITH_SHADOWS},
    {"runtime/settings/domain.c", ALL, ON_ITS_OWN},
    {"runtime/settings/target.c", ALL, ON_ITS_OWN},
    {"runtime/ggml/adapter.c", ALL, AGAINST_GGML},
    {"runtime/ggml/graph.c", ALL, AGAINST_GGML},
    {"runtime/ggml/words.c", ALL, AGAINST_GGML},
    {"runtime/ggml/call.c", TRACED, AGAINST_GGML},
    {"runtime/harness/fatal.c", ALL, ON_ITS_OWN},
    {"runtime/harness/guarded.c", ALL, ON_ITS_OWN},
    {"runtime/harness/*", ALL, AGAINST_GGML},
    {"runtime/replay/confirm.c", CONFIRMING, ON_ITS_OWN},
    {"runtime/replay/witness.c", CAPTURING, AGAINST_GGML},
    {"runtime/replay/*", NATIVE, ON_ITS_OWN},
    {"runtime/capture/write.c", CAPTURING, AGAINST_GGML},
    {"base/@(file|json|list|map|text).c", CAPTURING, ON_ITS_OWN},
    {"*", 0, ON_ITS_OWN},
};

void sp_support_add_jobs(struct sp_jobs * jobs, const struct sp_recipe * recipe, const char * folder, bool traced) {
    for (const struct sp_embedded * file = sp_support_files; file->path; file++) {
        const struct support * support = supports;
        while (fnmatch(support->pattern, file->path, FNM_EXTMATCH) != 0) {
            support++;
        }
        if (!sp_is_c_source(file->path) || !(support->programs & (traced             ? TRACED
                                                                  : recipe->captures ? CAPTURING
                                                                                     : CONFIRMING))) {
            continue;
        }
        struct sp_unit unit = sp_support_unit(folder, sp_format("%s/%s", folder, file->path));
        if (support->way == ON_ITS_OWN && traced) {
            SP_PUSH(&unit.flags, sp_format("-include%s/tracer/section.h", folder));
        } else if (support->way == AGAINST_GGML) {
            sp_strings_extend(&unit.flags, &recipe->ggml_flags);
            sp_strings_extend(&unit.flags, SP_STRINGS(recipe->ggml.folder ? "-DSP_WRAP_GGML" : "-USP_WRAP_GGML",
                                                      traced ? "-DSP_TRACED" : "-USP_TRACED"));
        }
        sp_jobs_add(jobs, unit,
                    support->way == ON_ITS_OWN ? SP_TREATMENT_OPTIMISED
                    : traced                   ? SP_TREATMENT_TRACED
                                               : SP_TREATMENT_NATIVE);
    }
}

char * sp_support_unpack(const char * cache, const char * prefix, struct sp_error * error) {
    struct SP_LIST(struct sp_embedded) files = {0};
    for (const struct sp_embedded * file = sp_support_files; file->path; file++) {
        if (sp_starts_with(file->path, prefix)) {
            SP_PUSH(&files, *file);
        }
    }
    SP_PUSH(&files, (struct sp_embedded) {0});
    return sp_cache_unpack(cache, files.items, error);
}

// A folder of its own, so that the keys of users' units do not change with the rest of shapeproof.
char * sp_public_header_unpack(const char * cache, struct sp_error * error) {
    const struct sp_embedded * header = sp_support_files;
    while (!sp_ends_with(header->path, "/shapeproof.h")) {
        header++;
    }
    return sp_cache_unpack(cache, (struct sp_embedded[]) {{"shapeproof.h", header->data, header->size}, {0}}, error);
}

char * sp_rules_library_build(const char * cache, const struct sp_strings * files, struct sp_error * error) {
    const char * support = sp_cache_unpack(cache, sp_support_files, error);
    if (!support) {
        return NULL;
    }
    char *draft = sp_file_draft(sp_format("%s/rules", cache)), *output = NULL;
    struct sp_strings command = {0}, flags = sp_support_unit(support, NULL).flags;
    sp_strings_extend(&command, SP_STRINGS(sp_tool("clang"), "-fuse-ld=lld", "-O2", "-shared", "-fPIC", "-Wl,-z,defs",
                                           SP_REQUIRE_RULES, sp_format("%s/rules/rule.c", support),
                                           sp_format("%s/rules/tensor.c", support)));
    sp_strings_extend(&command, &flags);
    sp_strings_extend(&command, files);
    if (!sp_link(&command, draft, &output)) {
        sp_fail(error, "the project's rules do not build:\n%.4000s", output);
        return NULL;
    }
    size_t size = 0;
    const char * bytes = sp_file_read(draft, &size);
    char * path = sp_cache_path(cache, sp_key_of(bytes ? bytes : "", size), ".so");
    return sp_file_publish(draft, path, error) ? path : NULL;
}
