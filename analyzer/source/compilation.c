#include "analyzer/source/compilation.h"

#include "analyzer/source/observer.h"
#include "base/file.h"
#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Otherwise std::string's code lies in libstdc++, which is not traced, and an optimised build checks no index.
static const char cpp_prelude[] = "#pragma push_macro(\"__OPTIMIZE__\")\n"
                                  "#undef __OPTIMIZE__\n"
                                  "#include <bits/c++config.h>\n"
                                  "#pragma pop_macro(\"__OPTIMIZE__\")\n"
                                  "#undef _GLIBCXX_EXTERN_TEMPLATE\n"
                                  "#define _GLIBCXX_EXTERN_TEMPLATE -1\n";

// Else the command stays the same in every tree, and so does its manifest. Clang ends the old prefix at the first '='.
static const char * root_to_hide(const struct sp_unit * unit) {
    bool is_named = unit->root && sp_path_under(unit->file, unit->root);
    for (size_t i = 0; unit->root && i < unit->flags.count; i++) {
        is_named |= strstr(unit->flags.items[i], unit->root) != NULL;
    }
    return (is_named || (unit->root && unit->origin == SP_ORIGIN_PROJECT)) && unit->root[1] && !strchr(unit->root, '=')
               ? unit->root
               : NULL;
}

static bool make_command(const char * cache, struct sp_compilation * compilation, struct sp_error * error) {
    const struct sp_unit * unit = compilation->unit;
    struct sp_strings * command = &compilation->command;
    SP_PUSH(command, sp_tool(unit->is_cpp ? "clang++" : "clang"));
    if (unit->is_cpp) {
        const char * prelude = sp_cache_store_text(cache, cpp_prelude, ".h", error);
        if (!prelude) {
            return false;
        }
        SP_PUSH(command, sp_format("-include%s", prelude));
    }
    sp_strings_extend(command, &unit->flags);
    const char * root = root_to_hide(unit);
    if (root) {
        sp_strings_extend(command, SP_STRINGS(sp_format("-fdebug-prefix-map=%s/=" SP_ANY_ROOT "/", root),
                                              sp_format("-fmacro-prefix-map=%s/=", root)));
    }
    // A project may be written for gcc, which accepts what clang by default does not.
    SP_PUSH(command, unit->origin == SP_ORIGIN_HARNESS ? "-w" : "-Wno-everything");
    sp_strings_extend(command,
                      SP_STRINGS("-O0", "-U_FORTIFY_SOURCE", "-Xclang", "-disable-O0-optnone", "-gline-tables-only",
                                 "-fno-omit-frame-pointer", "-fPIE", "-fno-sanitize=all", "-fno-lto", "-fno-openmp",
                                 "-fno-color-diagnostics", "-ferror-limit=5", "-fdebug-compilation-dir=/",
                                 "-idirafter/usr/include", "-x", unit->is_cpp ? "c++" : "c", unit->file));
    return true;
}

bool sp_compilation_run(const struct sp_compilation * compilation, const struct sp_strings * more,
                        struct sp_error * error) {
    struct sp_strings command = {0};
    sp_strings_extend(&command, &compilation->command);
    sp_strings_extend(&command, more);
    char * output = NULL;
    bool compiled = sp_process_run(&command, compilation->unit->directory, &output);
    return compiled || sp_fail(error, "%s does not compile:\n%.4000s", compilation->unit->file, output);
}

// A manifest is the key, each input's path after its own key, an empty text, and the lookups likewise, all NUL-ended.
// Last comes the key of all that.
char * sp_compilation_manifest(const char * cache, const struct sp_compilation * compilation) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_strings(&digest, &compilation->command);
    sp_digest_text(&digest, compilation->unit->directory);
    sp_digest_text(&digest, getenv("CPATH"));
    sp_digest_text(&digest, getenv("C_INCLUDE_PATH"));
    sp_digest_text(&digest, getenv("CPLUS_INCLUDE_PATH"));
    return sp_cache_path(cache, sp_digest_key(&digest), ".inputs");
}

static bool read_manifest(const char * path, bool skips_system, struct sp_compilation * compilation) {
    size_t size = 0;
    char * text = sp_file_read(path, &size);
    if (!text || strlen(text) != SP_KEY_DIGITS || size <= (size_t) 2 * SP_KEY_DIGITS) {
        return false;
    }
    size -= SP_KEY_DIGITS;
    if (!sp_equal(sp_key_of(text, size).text, text + size)) {
        return false;
    }
    struct sp_strings * list = &compilation->inputs;
    for (const char * entry = text + SP_KEY_DIGITS + 1; entry < text + size; entry += strlen(entry) + 1) {
        if (strlen(entry) <= SP_KEY_DIGITS) {
            list = &compilation->lookups;
        } else if (skips_system && sp_is_system_file(entry + SP_KEY_DIGITS)) {
            continue;
        } else if (sp_starts_with(entry, sp_key_of_path(entry + SP_KEY_DIGITS).text)) {
            SP_PUSH(list, entry + SP_KEY_DIGITS);
        } else {
            compilation->inputs.count = compilation->lookups.count = 0;
            return false;
        }
    }
    memcpy(compilation->key.text, text, sizeof compilation->key.text);
    return compilation->inputs.count > 0;
}

static void write_entries(FILE * stream, const struct sp_strings * paths) {
    for (size_t i = 0; i < paths->count; i++) {
        fprintf(stream, "%s%s%c", sp_key_of_path(paths->items[i]).text, paths->items[i], '\0');
    }
}

static bool write_manifest(const char * path, const struct sp_compilation * compilation, struct sp_error * error) {
    char * text = NULL;
    size_t size = 0;
    FILE * stream = sp_or_exit(open_memstream(&text, &size));
    fprintf(stream, "%s%c", compilation->key.text, '\0');
    write_entries(stream, &compilation->inputs);
    fputc('\0', stream);
    write_entries(stream, &compilation->lookups);
    fflush(stream);
    fputs(sp_key_of(text, size).text, stream);
    fclose(stream);
    bool written = sp_file_write(path, text, size, error);
    free(text);
    return written;
}

static void add_inputs(const char * cache, struct sp_compilation * compilation, char * headers,
                       const struct sp_lookups * lookups) {
    SP_PUSH(&compilation->inputs, compilation->unit->file);
    for (char *state = NULL, *line = strtok_r(headers, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        sp_strings_add_once(&compilation->inputs,
                            line[0] == '/' ? line : sp_path_resolve(compilation->unit->directory, line));
    }
    for (size_t i = 0; i < lookups->entries.count; i++) {
        const char * path = lookups->entries.items[i] + 1;
        if (path[-1] == SP_LOOKUP_PATH && !sp_is_machine_path(path) && !sp_path_under(path, cache) &&
            !sp_path_under(path, "/etc") && !sp_strings_contain(&compilation->inputs, path)) {
            SP_PUSH(&compilation->lookups, path);
        }
    }
    compilation->has_unseen_inputs = lookups->is_incomplete;
}

// The assembler reads those, long after the preprocessor.
static bool assembles_files(const char * text, size_t size) {
    return memmem(text, size, ".incbin", strlen(".incbin")) ||
           memmem(text, size, ".include \\\"", strlen(".include \\\""));
}

// Of the project's units, one that lies in the cache only gathers or rewrites the tree's files, and no report names it.
static bool is_go_between(const char * cache, const struct sp_unit * unit, const char * path) {
    return (unit->origin == SP_ORIGIN_PROJECT || unit->origin == SP_ORIGIN_GGML) && sp_starts_with(path, cache) &&
           path[strlen(cache)] == '/';
}

// The text, without those paths in its line markers that differ between clones.
static void digest_preprocessed(struct sp_digest * digest, const char * cache, const struct sp_unit * unit,
                                const char * text, size_t size) {
    const char *root = root_to_hide(unit), *done = text;
    for (const char *line = text, *end; (end = memchr(line, '\n', size - (size_t) (line - text))); line = end + 1) {
        const char * path = *line == '#' ? line + strspn(line, "# 0123456789") + 1 : NULL;
        size_t hidden = !path || path[-1] != '"'                                          ? 0
                        : is_go_between(cache, unit, path)                                ? strcspn(path, "\"\n")
                        : root && sp_starts_with(path, root) && path[strlen(root)] == '/' ? strlen(root)
                                                                                          : 0;
        if (hidden) {
            sp_digest_bytes(digest, done, (size_t) (path - done));
            done = path + hidden;
        }
    }
    sp_digest_bytes(digest, done, size - (size_t) (done - text));
}

// Macros and search paths act only through the text. The files count too, because the text loses their columns.
static struct sp_key key_for(const char * cache, const struct sp_compilation * compilation, const char * text,
                             size_t size) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    digest_preprocessed(&digest, cache, compilation->unit, text, size);
    for (size_t i = 0; i < compilation->command.count; i++) {
        const char * word = compilation->command.items[i];
        if (!sp_flag_is_for_preprocessor(word) && word != compilation->unit->file &&
            !sp_strings_match(SP_STRINGS("-f*-prefix-map=*"), word)) {
            sp_digest_text(&digest, word);
        }
    }
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        if (!is_go_between(cache, compilation->unit, compilation->inputs.items[i])) {
            sp_digest_text(&digest, sp_key_of_path(compilation->inputs.items[i]).text);
        }
    }
    if (assembles_files(text, size)) {
        sp_digest_text(&digest, sp_file_draft(""));
    }
    return sp_digest_key(&digest);
}

struct preprocessing {
    const struct sp_compilation * compilation;
    const char *text_path, *headers_path;
    struct sp_error * error;
    bool is_done;
};

static void run_preprocessor(void * context) {
    struct preprocessing * run = context;
    run->is_done = sp_compilation_run(run->compilation,
                                      SP_STRINGS("-E", "-o", run->text_path, "-Xclang", "-header-include-file",
                                                 "-Xclang", run->headers_path, "-Xclang", "-sys-header-deps"),
                                      run->error);
}

static bool preprocess(const char * cache, const char * manifest, struct sp_compilation * compilation,
                       struct sp_error * error) {
    struct preprocessing run = {compilation, sp_file_draft(sp_format("%s.i", manifest)),
                                sp_file_draft(sp_format("%s.headers", manifest)), error, false};
    struct sp_lookups lookups = sp_observe(run_preprocessor, &run);
    size_t size = 0;
    char *text = sp_file_read(run.text_path, &size), *headers = sp_file_read(run.headers_path, NULL);
    unlink(run.text_path);
    unlink(run.headers_path);
    bool done = run.is_done && text && headers;
    if (done) {
        add_inputs(cache, compilation, headers, &lookups);
        compilation->key = key_for(cache, compilation, text, size);
        compilation->has_unseen_inputs |= assembles_files(text, size);
        done = compilation->has_unseen_inputs || write_manifest(manifest, compilation, error);
    } else {
        sp_fail(error, "the preprocessor wrote nothing for %s", compilation->unit->file);
    }
    free(text);
    free(headers);
    return done;
}

bool sp_compilation_prepare(const char * cache, const struct sp_unit * unit, bool only_lists,
                            struct sp_compilation * compilation, struct sp_error * error) {
    *compilation = (struct sp_compilation) {.unit = unit};
    if (!make_command(cache, compilation, error)) {
        return false;
    }
    const char * manifest = sp_compilation_manifest(cache, compilation);
    return read_manifest(manifest, only_lists, compilation) || preprocess(cache, manifest, compilation, error);
}
