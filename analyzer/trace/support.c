#include "analyzer/trace/support.h"

#include "analyzer/source/cache.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"
#include "base/process.h"

struct sp_unit sp_support_unit(const char * folder, const char * file) {
    struct sp_unit unit = {.file = file, .directory = folder, .origin = SP_ORIGIN_SUPPORT};
    sp_strings_extend(&unit.flags, SP_STRINGS("-std=c11", "-D_GNU_SOURCE", sp_format("-I%s", folder),
                                              sp_format("-I%s/runtime/include", folder)));
    return unit;
}

void sp_support_add_jobs(struct sp_jobs * jobs, const struct sp_recipe * recipe, const char * folder, bool traced) {
    const struct sp_strings * plain = SP_STRINGS("runtime/domain.c", "runtime/target.c", "rules/history.c",
                                                 "runtime/harness/fatal.c", "runtime/harness/guarded.c");
    const struct sp_strings * own = traced ? SP_STRINGS("analyzer/trace/tracer/*", "analyzer/term/*")
                                    : recipe->captures
                                        ? SP_STRINGS("runtime/point.c", "runtime/harness/native.c", "base/file.c",
                                                     "base/json.c", "base/list.c", "base/map.c", "base/text.c")
                                        : SP_STRINGS("runtime/point.c", "runtime/harness/native.c", "runtime/replay.c");
    const struct sp_strings * on_ggml = SP_STRINGS("runtime/adapter.c", "runtime/call.c", "runtime/graph*",
                                                   "runtime/harness/abort_hook.c", "analyzer/trace/traced/*");
    const struct sp_strings * only_traced =
        SP_STRINGS("analyzer/trace/traced/*", "rules/contracts/*", "runtime/call.c");
    for (const struct sp_embedded * file = sp_support_files; file->path; file++) {
        if (!sp_is_c_source(file->path) || (!traced && sp_strings_match(only_traced, file->path))) {
            continue;
        }
        struct sp_unit unit = sp_support_unit(folder, sp_format("%s/%s", folder, file->path));
        if (sp_strings_match(plain, file->path) || sp_strings_match(own, file->path)) {
            if (traced) {
                SP_PUSH(&unit.flags, sp_format("-include%s/analyzer/trace/tracer/section.h", folder));
            }
            sp_jobs_add(jobs, unit, SP_TREATMENT_OPTIMISED);
        } else if (sp_strings_match(on_ggml, file->path) || sp_starts_with(file->path, "rules/") ||
                   (recipe->captures && sp_starts_with(file->path, "runtime/capture/"))) {
            if (!sp_starts_with(file->path, "rules/")) {
                sp_strings_extend(&unit.flags, &recipe->ggml_flags);
                SP_PUSH(&unit.flags, recipe->ggml.folder ? "-DSP_WRAP_GGML" : "-USP_WRAP_GGML");
            }
            sp_jobs_add(jobs, unit, traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
        }
    }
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
