#include "analyzer/source/compilation.h"

#include "base/file.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Otherwise std::string's code lies in libstdc++, which is not traced.
static const char cpp_prelude[] = "#include <bits/c++config.h>\n"
                                  "#undef _GLIBCXX_EXTERN_TEMPLATE\n"
                                  "#define _GLIBCXX_EXTERN_TEMPLATE -1\n";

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
    // A project may be written for gcc, which accepts what clang by default does not.
    SP_PUSH(command, unit->origin == SP_ORIGIN_HARNESS ? "-w" : "-Wno-everything");
    sp_strings_extend(command,
                      SP_STRINGS("-O0", "-Xclang", "-disable-O0-optnone", "-gline-tables-only",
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

// A manifest is the key, and then each input's path after its own key, all NUL-ended; last comes the key of all that.
char * sp_compilation_manifest(const char * cache, const struct sp_compilation * compilation) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_strings(&digest, &compilation->command);
    sp_digest_text(&digest, getenv("CPATH"));
    sp_digest_text(&digest, getenv("C_INCLUDE_PATH"));
    sp_digest_text(&digest, getenv("CPLUS_INCLUDE_PATH"));
    return sp_cache_path(cache, sp_digest_key(&digest), ".manifest");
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
    for (const char * entry = text + SP_KEY_DIGITS + 1; entry < text + size; entry += strlen(entry) + 1) {
        if (skips_system && strlen(entry) > SP_KEY_DIGITS && sp_is_system_file(entry + SP_KEY_DIGITS)) {
            continue;
        }
        if (strlen(entry) <= SP_KEY_DIGITS || !sp_starts_with(entry, sp_key_of_path(entry + SP_KEY_DIGITS).text)) {
            compilation->inputs.count = 0;
            return false;
        }
        SP_PUSH(&compilation->inputs, entry + SP_KEY_DIGITS);
    }
    memcpy(compilation->key.text, text, sizeof compilation->key.text);
    return compilation->inputs.count > 0;
}

static bool write_manifest(const char * path, const struct sp_compilation * compilation, struct sp_error * error) {
    size_t size = sizeof compilation->key.text;
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        size += SP_KEY_DIGITS + strlen(compilation->inputs.items[i]) + 1;
    }
    char * text = sp_allocate(size + SP_KEY_DIGITS, 1);
    char * end = stpcpy(text, compilation->key.text) + 1;
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        end = stpcpy(stpcpy(end, sp_key_of_path(compilation->inputs.items[i]).text), compilation->inputs.items[i]) + 1;
    }
    memcpy(end, sp_key_of(text, size).text, SP_KEY_DIGITS);
    bool written = sp_file_write(path, text, size + SP_KEY_DIGITS, error);
    free(text);
    return written;
}

// A new header in a folder that is searched earlier would be found instead, so the folders are inputs as well.
// Returns the number of files, which come first.
static size_t add_inputs(const char * cache, struct sp_compilation * compilation, char * headers) {
    struct sp_strings folders = {0};
    SP_PUSH(&compilation->inputs, compilation->unit->file);
    for (char *state = NULL, *line = strtok_r(headers, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        sp_strings_add_once(&compilation->inputs,
                            line[0] == '/' ? line : sp_path_resolve(compilation->unit->directory, line));
    }
    for (size_t i = 0; i < compilation->inputs.count; i++) {
        const char * input = compilation->inputs.items[i];
        if (!sp_is_system_file(input) && !sp_path_under(input, cache)) {
            sp_strings_add_once(&folders, sp_path_parent(input));
        }
    }
    for (size_t i = 0; i < compilation->unit->flags.count; i++) {
        const char * folder = sp_flag_header_folder(compilation->unit->flags.items[i]);
        if (folder) {
            sp_strings_add_once(&folders, folder);
        }
    }
    sp_strings_extend(&compilation->inputs, &folders);
    return compilation->inputs.count - folders.count;
}

// Macros and search paths act only through the text. The files count too, because the text loses their columns.
static struct sp_key key_for(const struct sp_compilation * compilation, const char * text, size_t size,
                             size_t n_files) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_bytes(&digest, text, size);
    for (size_t i = 0; i < compilation->command.count; i++) {
        if (!sp_flag_is_for_preprocessor(compilation->command.items[i])) {
            sp_digest_text(&digest, compilation->command.items[i]);
        }
    }
    for (size_t i = 0; i < n_files; i++) {
        sp_digest_text(&digest, sp_key_of_path(compilation->inputs.items[i]).text);
    }
    return sp_digest_key(&digest);
}

static bool preprocess(const char * cache, const char * manifest, struct sp_compilation * compilation,
                       struct sp_error * error) {
    char *text_path = sp_file_draft(sp_format("%s.i", manifest)),
         *headers_path = sp_file_draft(sp_format("%s.headers", manifest));
    bool done = sp_compilation_run(compilation,
                                   SP_STRINGS("-E", "-o", text_path, "-Xclang", "-header-include-file", "-Xclang",
                                              headers_path, "-Xclang", "-sys-header-deps"),
                                   error);
    size_t size = 0;
    char *text = sp_file_read(text_path, &size), *headers = sp_file_read(headers_path, NULL);
    unlink(text_path);
    unlink(headers_path);
    if (done && text && headers) {
        size_t n_files = add_inputs(cache, compilation, headers);
        compilation->key = key_for(compilation, text, size, n_files);
        done = write_manifest(manifest, compilation, error);
    } else {
        done = sp_fail(error, "the preprocessor wrote nothing for %s", compilation->unit->file);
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
