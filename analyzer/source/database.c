#include "analyzer/source/database.h"

#include "base/file.h"

#include <clang-c/CXCompilationDatabase.h>

#include <stdlib.h>
#include <string.h>

static const char file_name[] = "/compile_commands.json";

static char * take(CXString string) {
    char * copy = sp_format("%s", clang_getCString(string));
    clang_disposeString(string);
    return copy;
}

static void add_entry(struct sp_database * database, CXCompileCommand entry, const char * folder) {
    struct sp_unit unit = {.directory = sp_path_resolve(folder, take(clang_CompileCommand_getDirectory(entry))),
                           .origin = SP_ORIGIN_PROJECT};
    unit.file = sp_path_resolve(unit.directory, take(clang_CompileCommand_getFilename(entry)));
    SP_PUSH(&database->all_files, unit.file);
    struct sp_strings command = {0};
    for (unsigned i = 0; i < clang_CompileCommand_getNumArgs(entry); i++) {
        SP_PUSH(&command, take(clang_CompileCommand_getArg(entry, i)));
    }
    if (!command.count || sp_ends_with(command.items[0], "nvcc") ||
        !(sp_is_c_source(unit.file) || sp_is_cpp_source(unit.file))) {
        return;
    }
    unit.is_cpp = sp_is_cpp_source(unit.file) || sp_strings_contain(&command, "--driver-mode=g++") ||
                  sp_strings_contain(&command, "c++");
    unit.flags = sp_flags_with_meaning(&command, unit.directory);
    SP_PUSH(&database->units, unit);
}

// Of the variants of one file, that with the fewest flags comes first: it needs least of the processor.
static int compare_units(const void * a, const void * b) {
    const struct sp_unit *x = a, *y = b;
    int order = strcmp(x->file, y->file);
    order = order ? order : (x->flags.count > y->flags.count) - (x->flags.count < y->flags.count);
    return order ? order : strcmp(sp_strings_join(&x->flags, " "), sp_strings_join(&y->flags, " "));
}

static void keep_first_variants(struct sp_units * units) {
    SP_SORT(units, compare_units);
    size_t kept = 0;
    for (size_t i = 0; i < units->count; i++) {
        if (!kept || !sp_equal(units->items[kept - 1].file, units->items[i].file)) {
            units->items[kept++] = units->items[i];
        }
    }
    units->count = kept;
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
    CXCompilationDatabase_Error status;
    CXCompilationDatabase handle = clang_CompilationDatabase_fromDirectory(folder, &status);
    if (status != CXCompilationDatabase_NoError) {
        return sp_fail(error, "%s is not a valid compile database", database->path);
    }
    CXCompileCommands entries = clang_CompilationDatabase_getAllCompileCommands(handle);
    for (unsigned i = 0; i < clang_CompileCommands_getSize(entries); i++) {
        add_entry(database, clang_CompileCommands_getCommand(entries, i), folder);
    }
    clang_CompileCommands_dispose(entries);
    clang_CompilationDatabase_dispose(handle);
    if (!database->units.count) {
        return sp_fail(error, "%s lists no C or C++ file", database->path);
    }
    keep_first_variants(&database->units);
    return true;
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
