#include "analyzer/source/bitcode.h"

#include "base/file.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char * produce(const char * cache, const struct sp_compilation * compilation, const char * suffix,
                      const struct sp_strings * options, struct sp_error * error) {
    char * path = sp_cache_path(cache, compilation->key, suffix);
    if (sp_cache_holds(path)) {
        return path;
    }
    char * draft = sp_file_draft(path);
    struct sp_strings more = {0};
    sp_strings_extend(&more, options);
    sp_strings_extend(&more, SP_STRINGS("-emit-llvm", "-o", draft));
    bool done = sp_compilation_run(compilation, &more, error);
    for (size_t i = 0; done && i < compilation->inputs.count; i++) {
        const char * input = compilation->inputs.items[i];
        if (!sp_is_system_file(input) && sp_path_changed(input)) {
            done = sp_fail(error, "%s changed while it was being compiled; run the check again", input);
        }
    }
    done = done && sp_cache_publish(draft, path, error);
    unlink(draft);
    return done ? path : NULL;
}

char * sp_compilation_bitcode(const char * cache, const struct sp_compilation * compilation, const char * precompiled,
                              struct sp_error * error) {
    // The header's key has vouched for its files' contents, and clang would go by their dates.
    char * path = precompiled ? produce(cache, compilation, ".bc",
                                        SP_STRINGS("-c", "-include-pch", precompiled, "-Xclang", "-fno-validate-pch"),
                                        &(struct sp_error) {0})
                              : NULL;
    return path ? path : produce(cache, compilation, ".bc", SP_STRINGS("-c"), error);
}

// NULL unless the file's first line of code includes a header beside it that is read only once.
static char * first_header(const char * file) {
    char *text = sp_file_read(file, NULL), name[256], *path = NULL;
    const char * line = text;
    while (line && sp_starts_with(line += strspn(line, " \t\r\n"), "//")) {
        line += strcspn(line, "\n\\");
    }
    if (line && sscanf(line, "#include \"%255[^\"\n]", name) == 1) {
        path = sp_format("%s/%s", sp_path_parent(file), name);
    }
    char * header = path ? sp_file_read(path, NULL) : NULL;
    path = header && sp_starts_with(header, "#pragma once") ? path : NULL;
    free(header);
    free(text);
    return path;
}

char * sp_header_precompile(const char * cache, const struct sp_unit * unit) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // all cores want the same one at once
    const char * header = first_header(unit->file);
    struct sp_unit wrapper = *unit;
    struct sp_error error = {0};
    struct sp_compilation compilation;
    wrapper.file = header ? sp_cache_store_text(cache, sp_format("#include \"%s\"\n", header), ".h", &error) : NULL;
    pthread_mutex_lock(&lock);
    char * path = NULL;
    if (wrapper.file && sp_compilation_prepare(cache, &wrapper, false, &compilation, &error)) {
        // It keeps every macro, also those that its own text does not use. With dates, it would miss a `#pragma once`
        // after a checkout.
        const char * all = sp_format("%s %s", compilation.key.text, sp_compilation_manifest(cache, &compilation));
        compilation.key = sp_key_of(all, strlen(all));
        path = produce(
            cache, &compilation, ".pch",
            SP_STRINGS("-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates"),
            &error);
    }
    pthread_mutex_unlock(&lock);
    return path;
}
