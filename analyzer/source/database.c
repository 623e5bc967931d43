#include "analyzer/source/database.h"

#include "analyzer/source/command.h"
#include "analyzer/source/generator.h"
#include "analyzer/source/unity.h"
#include "base/file.h"
#include "base/json.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

static const char file_name[] = "/compile_commands.json", precompiled_flag[] = "-include-pch";

struct commands SP_LIST(struct sp_compile_command);

static json_t * load(const char * path, struct sp_error * error) {
    struct sp_error problem = {0};
    json_t * entries = sp_json_load(path, SP_MAX_DATABASE_BYTES, &problem);
    if (!json_is_array(entries)) {
        sp_fail(error, "%s is not a valid compile database: %s", path, entries ? "it is no list" : problem.message);
        return NULL;
    }
    return entries;
}

static struct sp_strings directories_of(const json_t * entries, const char * folder) {
    struct sp_strings directories = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        sp_strings_add_once(&directories, sp_json_read_text(json_array_get(entries, i), "directory", "."));
    }
    for (size_t i = 0; i < directories.count; i++) {
        directories.items[i] = sp_path_resolve(folder, directories.items[i]);
    }
    return directories;
}

static bool read_entry(struct sp_database * database, const json_t * entry, struct commands * commands,
                       struct sp_error * error) {
    const char *directory = sp_json_read_text(entry, "directory", NULL), *file = sp_json_read_text(entry, "file", NULL);
    const json_t * arguments = json_object_get(entry, "arguments");
    struct sp_strings words = sp_json_read_texts(arguments);
    bool is_whole = arguments ? words.count == json_array_size(arguments)
                              : sp_words_split(sp_json_read_text(entry, "command", ""), &words);
    if (!directory || !file || !is_whole || !words.count) {
        return sp_fail(
            error, "%s is not a valid compile database: entry %zu lacks its 'directory', its 'file' or a whole command",
            database->path, commands->count + 1);
    }
    struct sp_compile_command command = {
        .unit = {.directory = sp_path_resolve(sp_path_parent(database->path), directory), .origin = SP_ORIGIN_PROJECT}};
    command.unit.file = sp_path_resolve(command.unit.directory, file);
    SP_PUSH(&database->all_files, command.unit.file);
    bool is_read = sp_compile_command_read(&words, &command, &database->build_files, error);
    SP_PUSH(commands, command);
    for (size_t i = 0; command.language == SP_LANGUAGE_OTHER && i < words.count; i++) {
        if (sp_starts_with(words.items[i], "-DGGML_")) {
            sp_strings_add_once(&database->device_macros, words.items[i]);
        }
    }
    return is_read;
}

// The header from which the build makes a precompiled one, or NULL.
static const char * source_of(const struct commands * commands, const char * precompiled) {
    precompiled = sp_path_resolve_absent(precompiled);
    for (const struct sp_compile_command * next = commands->items; next < commands->items + commands->count; next++) {
        if (next->language == SP_LANGUAGE_HEADER && next->output &&
            sp_equal(sp_path_resolve_absent(next->output), precompiled)) {
            return next->unit.file;
        }
    }
    return NULL;
}

// Meson names a header that gcc finds only as NAME.gch, in one of the folders that it searches.
static const char * header_for_gcc(const struct commands * commands, const struct sp_unit * unit, const char * name) {
    const char * header = source_of(commands, sp_format("%s.gch", sp_path_resolve(unit->directory, name)));
    for (size_t i = 0; !header && i < unit->flags.count; i++) {
        const char * folder = sp_flag_header_folder(unit->flags.items[i]);
        header = folder ? source_of(commands, sp_format("%s/%s.gch", folder, name)) : NULL;
    }
    return header ? header : name;
}

// Only the compiler that made a precompiled header can read it, so its source is included instead.
static bool include_sources(const struct commands * commands, struct sp_unit * unit, struct sp_error * error) {
    struct sp_strings flags = {0};
    for (size_t i = 0; i < unit->flags.count; i++) {
        const char *flag = unit->flags.items[i], *header = NULL;
        if (sp_starts_with(flag, precompiled_flag)) {
            const char *path = flag + strlen(precompiled_flag), *dot = strrchr(basename(path), '.');
            header = sp_format("%.*s", dot ? (int) (dot - path) : 0, path);
            header = sp_file_exists(header) ? header : source_of(commands, path);
            if (!header) {
                return sp_fail(
                    error,
                    "%s uses the precompiled header %s, and the compile database does not say what that is made from",
                    unit->file, path);
            }
        } else if (sp_starts_with(flag, SP_FORCED_INCLUDE)) {
            header = flag + strlen(SP_FORCED_INCLUDE);
            header = *header == '/' && sp_file_exists(header) ? header : header_for_gcc(commands, unit, header);
        }
        flag = header ? sp_format(SP_FORCED_INCLUDE "%s", header) : flag;
        if (!header || !sp_strings_contain(&flags, flag)) {
            SP_PUSH(&flags, flag);
        }
    }
    unit->flags = flags;
    return true;
}

static void add_unit(struct sp_database * database, struct sp_unit unit) {
    struct sp_strings members = sp_unity_members(&unit);
    if (!members.count) {
        SP_PUSH(&database->units, unit);
    }
    unit.unity = unit.file;
    for (size_t i = 0; i < members.count; i++) {
        unit.file = members.items[i];
        SP_PUSH(&database->units, unit);
        SP_PUSH(&database->all_files, unit.file);
    }
}

// Of the ways to compile one file, that with the fewest flags comes first: it needs least of the processor.
static int compare_units(const void * a, const void * b) {
    const struct sp_unit *x = a, *y = b;
    int order = strcmp(x->file, y->file);
    order = order ? order : (x->flags.count > y->flags.count) - (x->flags.count < y->flags.count);
    for (size_t i = 0; !order && i < x->flags.count; i++) {
        order = strcmp(x->flags.items[i], y->flags.items[i]);
    }
    order = order ? order : x->is_cpp - y->is_cpp;
    return order ? order : strcmp(x->unity ? x->unity : "", y->unity ? y->unity : "");
}

static void drop_repeats(struct sp_units * units) {
    SP_SORT(units, compare_units);
    size_t kept = 0;
    for (size_t i = 0; i < units->count; i++) {
        if (!kept || compare_units(&units->items[kept - 1], &units->items[i]) != 0) {
            units->items[kept++] = units->items[i];
        }
    }
    units->count = kept;
}

static json_t * load_fresh(struct sp_database * database, struct sp_error * error) {
    const char * path = sp_path_resolve("/", database->path);
    json_t * entries = load(path, error);
    struct sp_strings directories = directories_of(entries, sp_path_parent(path));
    struct sp_generator generator = sp_generator_find(path, &directories);
    bool was_stale = false;
    if (!entries || !sp_generator_refresh(&generator, path, &was_stale, error)) {
        return NULL;
    }
    database->build_files = was_stale ? sp_generator_find(path, &directories).inputs : generator.inputs;
    return was_stale ? load(path, error) : entries;
}

bool sp_database_read(const char * build, struct sp_database * database, struct sp_error * error) {
    const char * folder = sp_path_resolve(".", build);
    folder = sp_ends_with(folder, file_name) ? sp_path_parent(folder) : folder;
    *database = (struct sp_database) {.path = sp_format("%s%s", folder, file_name)};
    if (!sp_file_exists(database->path)) {
        return sp_fail(
            error,
            "there is no compile_commands.json in %s; with CMake, configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            build);
    }
    const json_t * entries = load_fresh(database, error);
    struct commands commands = {0};
    for (size_t i = 0; i < json_array_size(entries) && !error->message; i++) {
        read_entry(database, json_array_get(entries, i), &commands, error);
    }
    for (struct sp_compile_command * next = commands.items; next < commands.items + commands.count && !error->message;
         next++) {
        if ((next->language == SP_LANGUAGE_C || next->language == SP_LANGUAGE_CPP) &&
            include_sources(&commands, &next->unit, error)) {
            add_unit(database, next->unit);
        }
    }
    free(commands.items);
    drop_repeats(&database->units);
    return !error->message && (database->units.count || sp_fail(error, "%s lists no C or C++ file", database->path));
}

const struct sp_unit * sp_database_find(const struct sp_database * database, const char * suffix) {
    const char * ending = sp_format("/%s", suffix);
    for (size_t i = 0; i < database->units.count; i++) {
        if (sp_ends_with(database->units.items[i].file, ending)) {
            return &database->units.items[i];
        }
    }
    return NULL;
}
