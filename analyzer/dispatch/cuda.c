#include "analyzer/dispatch/cuda.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/build/support.h"
#include "analyzer/dispatch/files.h"
#include "analyzer/dispatch/host_code.h"
#include "analyzer/source/cache.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"

#define PRELUDE "sp_prelude.h"

static const char prelude[] =
    "#pragma once\n#include <cuda_runtime.h>\n#include <sp_launch.h>\n#include \"common.cuh\"\n";

// A program quotes the error, which must therefore be in its key.
static const char in_place_of_broken[] = "__attribute__((used)) static const char error[] = SP_COMPILE_ERROR;\n";

char * sp_cuda_header_flag(void) {
    return sp_format("-isystem%s/" SP_CUDA_HEADERS, sp_toolchain());
}

static char * line_directive(const char * path) {
    char * text = sp_format("#line 1 \"");
    for (const unsigned char * c = (const unsigned char *) path; *c; c++) {
        sp_append(&text, isalnum(*c) || strchr("/._-", *c) ? "%c" : "\\%03o", *c);
    }
    sp_append(&text, "\"\n");
    return text;
}

// The first line says what the copy was made from, so that most need not be lexed again.
static bool rewrite(const char * path, const char * name, const char * copy, struct sp_key rewriter,
                    struct sp_error * error) {
    char *stamp = sp_format("// %s %s\n", sp_key_of_path(path).text, rewriter.text), *old = sp_file_read(copy, NULL);
    bool is_current = old && sp_starts_with(old, stamp) && sp_ends_with(old, stamp);
    free(old);
    size_t size = 0;
    char * text = is_current ? NULL : sp_file_read(path, &size);
    if (!text) {
        return is_current || sp_fail(error, "cannot read %s", path);
    }
    const char * start = text + (sp_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
    char * opening = !sp_ends_with(name, ".cu")
                         ? sp_format("#pragma once\n")
                         : sp_format("#include \"%s" PRELUDE "\"\n", strchr(name, '/') ? "../" : "");
    char * code =
        sp_format("%s%s%s%s\n%s", stamp, opening, line_directive(path), sp_host_code_of(start, strlen(start)), stamp);
    free(text);
    return sp_directory_make(sp_path_parent(copy), error) && sp_file_write(copy, code, strlen(code), error);
}

// Of the vector kernel's instances, the build names those that it compiles by their last two words, the types.
static bool is_built(const char * name, const char * build_file, const struct sp_strings * flags) {
    if (!strstr(name, "/fattn-vec") || !build_file || sp_strings_contain(flags, "-DGGML_CUDA_FA_ALL_QUANTS")) {
        return sp_ends_with(name, ".cu");
    }
    return strstr(build_file, (const char *) memrchr(name, '-', (size_t) (strrchr(name, '-') - name)) + 1);
}

// CUDA graphs are on by default, and a launch that is captured is also traced as one that is not.
static struct sp_strings flags_for(const struct sp_recipe * recipe, const struct sp_unit * like, const char * copies,
                                   const char * headers) {
    struct sp_strings flags = {0};
    sp_strings_extend(&flags, SP_STRINGS(sp_format("-I%s", sp_path_parent(copies)),
                                         sp_format("-I%s/dispatch/cuda/include", headers)));
    sp_strings_extend(&flags, &like->flags);
    sp_strings_extend(&flags, SP_STRINGS(sp_format("-I%s/ggml-cuda", recipe->ggml.folder), sp_cuda_header_flag(),
                                         "-D__CUDA_ARCH_LIST__=500,610,700,750,800,860,890,900,1000,1200",
                                         "-DGGML_CUDA_PEER_MAX_BATCH_SIZE=128", "-DGGML_CUDA_USE_GRAPHS"));
    for (size_t i = 0; i < recipe->ggml.device_macros.count; i++) {
        const char * macro = recipe->ggml.device_macros.items[i];
        if (sp_starts_with(macro, "-DGGML_CUDA_") && !sp_equal(macro, "-DGGML_CUDA_USE_GRAPHS")) {
            SP_PUSH(&flags, macro);
        }
    }
    return flags;
}

bool sp_cuda_units_add(struct sp_recipe * recipe, const struct sp_unit * like, struct sp_error * error) {
    const char *folder = sp_format("%s/ggml-cuda", recipe->ggml.folder),
               *headers = sp_support_unpack(recipe->cache, "dispatch/cuda/include/", error),
               *copies = sp_cache_path(recipe->cache, sp_key_of(folder, strlen(folder)), "/ggml-cuda"),
               *stand_in = sp_cache_store_text(recipe->cache, in_place_of_broken, ".cpp", error),
               *build_file = sp_file_read(sp_format("%s/CMakeLists.txt", folder), NULL);
    if (error->message || !sp_directory_make(copies, error) ||
        !sp_cache_make_hold(sp_format("%s/" PRELUDE, copies), prelude, strlen(prelude), error)) {
        return false;
    }
    struct sp_strings files = sp_backend_files(folder);
    struct sp_unit unit = {.directory = like->directory,
                           .flags = flags_for(recipe, like, copies, headers),
                           .origin = SP_ORIGIN_GGML,
                           .is_cpp = true,
                           .stand_in = stand_in,
                           .shares_header = true};
    struct sp_key rewriter = sp_key_of_embedded(sp_support_files, "analyzer/dispatch/");
    for (size_t i = 0; i < files.count; i++) {
        const char * name = sp_path_under(files.items[i], folder);
        unit.file = sp_format("%s/%s", copies, name);
        if (!rewrite(files.items[i], name, unit.file, rewriter, error)) {
            return false;
        }
        if (is_built(name, build_file, &unit.flags)) {
            SP_PUSH(&recipe->project, unit);
        }
    }
    SP_PUSH(&recipe->group, "*/template-instances/*");
    return true;
}
