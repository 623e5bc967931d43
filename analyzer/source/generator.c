#include "analyzer/source/generator.h"

#include "analyzer/source/edits.h"
#include "base/file.h"
#include "base/output.h"
#include "base/process.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The text from `start` to `end` in a file of the build, or NULL.
static char * passage(const char * folder, const char * file, const char * start, const char * end) {
    char * text = sp_file_read(sp_format("%s/%s", folder, file), NULL);
    const char *from = text ? strstr(text, start) : NULL, *to = from ? strstr(from += strlen(start), end) : NULL;
    char * found = to ? sp_format("%.*s", (int) (to - from), from) : NULL;
    free(text);
    return found;
}

// Projects list git's own files so as to know their commit, and those change with each `git add`.
static void add_input(struct sp_generator * generator, const char * name) {
    if (*name && !strstr(name, "/.git/") && !sp_equal(name, "|") && !sp_equal(name, "PHONY")) {
        SP_PUSH(&generator->inputs, sp_path_resolve(generator->folder, name));
    }
}

static void read_make_list(struct sp_generator * generator, char * list) {
    for (char *state = NULL, *line = strtok_r(list, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
        const char * start = strchr(line, '"');
        if (start) {
            add_input(generator, sp_format("%.*s", (int) strcspn(start + 1, "\""), start + 1));
        }
    }
}

static void read_ninja_list(struct sp_generator * generator, char * list) {
    char *name = list, *end = list;
    for (const char * c = list; *c; c++) {
        if (*c == ' ') {
            *end = '\0';
            add_input(generator, name);
            end = name;
        } else {
            *end++ = *(c += *c == '$' && c[1]);
        }
    }
    *end = '\0';
    add_input(generator, name);
}

static bool read_inputs(struct sp_generator * generator) {
    const char * folder = generator->folder;
    generator->is_cmake = sp_file_exists(sp_format("%s/CMakeCache.txt", folder));
    const char * rule = generator->is_cmake ? ": RERUN_CMAKE " : "build build.ninja: REGENERATE_BUILD ";
    char * list = generator->is_cmake
                      ? passage(folder, "CMakeFiles/Makefile.cmake", "set(CMAKE_MAKEFILE_DEPENDS", "\n  )")
                      : NULL;
    if (list) {
        read_make_list(generator, list);
    } else {
        list = passage(folder, "CMakeFiles/common.ninja", rule, "\n");
        list = list ? list : passage(folder, "build.ninja", rule, "\n");
        if (list) {
            read_ninja_list(generator, list);
        }
    }
    free(list);
    return generator->inputs.count > 0;
}

// Bear leaves no list, so these are the makefiles in and just below the folders in which make ran.
static void add_makefiles(struct sp_strings * inputs, const char * folder) {
    char * pattern = NULL;
    for (const char * c = folder; *c; c++) {
        sp_append(&pattern, strchr("*?[]{},\\", *c) ? "\\%c" : "%c", *c);
    }
    glob_t found = {0};
    glob(sp_format("%s/{[Mm]akefile,GNUmakefile,*.mk,*.mak,*/*.mk}", pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        sp_strings_add_once(inputs, found.gl_pathv[i]);
    }
    globfree(&found);
}

struct sp_generator sp_generator_find(const char * database, const struct sp_strings * directories) {
    struct sp_generator generator = {.folder = sp_path_parent(database)};
    if (read_inputs(&generator)) {
        return generator;
    }
    // The database may be a copy.
    for (generator.folder = directories->count ? directories->items[0] : "/"; strlen(generator.folder) > 1;
         generator.folder = sp_path_parent(generator.folder)) {
        if (read_inputs(&generator)) {
            return generator;
        }
    }
    generator = (struct sp_generator) {0};
    for (size_t i = 0; i < directories->count; i++) {
        add_makefiles(&generator.inputs, directories->items[i]);
    }
    return generator;
}

// The first input that is newer than the database, or gone. NULL if there is none.
static const char * newer_input(const struct sp_generator * generator, const char * database) {
    struct stat written = {0}, input;
    stat(database, &written);
    for (size_t i = 0; i < generator->inputs.count; i++) {
        const char * path = generator->inputs.items[i];
        if (stat(path, &input) != 0 || input.st_mtim.tv_sec > written.st_mtim.tv_sec ||
            (input.st_mtim.tv_sec == written.st_mtim.tv_sec && input.st_mtim.tv_nsec > written.st_mtim.tv_nsec)) {
            return path;
        }
    }
    return NULL;
}

// A hook's variables would turn the build's own calls of git on the repository that is being committed to.
static bool run_generator(const struct sp_generator * generator, const struct sp_strings * arguments, char ** output) {
    const char * cmake =
        generator->is_cmake ? passage(generator->folder, "CMakeCache.txt", "\nCMAKE_COMMAND:INTERNAL=", "\n") : NULL;
    struct sp_strings command = {0};
    SP_PUSH(&command, !generator->is_cmake ? "ninja" : cmake && sp_file_exists(cmake) ? cmake : "cmake");
    sp_strings_extend(&command, arguments);
    return sp_command_run(
        (struct sp_command) {.arguments = &command, .environment = SP_GIT_VARIABLES, .directory = generator->folder},
        output);
}

bool sp_generator_refresh(const struct sp_generator * generator, const char * database, bool * was_stale,
                          struct sp_error * error) {
    bool is_own = sp_equal(generator->folder, sp_path_parent(database));
    char * output = NULL;
    // It touches one of the inputs if a file(GLOB CONFIGURE_DEPENDS) now finds other files.
    if (is_own && generator->is_cmake &&
        sp_file_exists(sp_format("%s/CMakeFiles/VerifyGlobs.cmake", generator->folder))) {
        run_generator(generator, SP_STRINGS("-P", "CMakeFiles/VerifyGlobs.cmake"), &output);
    }
    const char * newer = newer_input(generator, database);
    *was_stale = newer != NULL;
    if (!newer || !is_own) {
        return !newer ||
               sp_fail(error, "%s is stale: %s has changed since it was written; generate it again", database, newer);
    }
    int lock = sp_output_lock(database);
    bool is_fresh = !newer_input(generator, database); // by another check, meanwhile
    if (!is_fresh) {
        fprintf(stderr, "shapeproof: note: %s has changed, so %s writes the compile database again\n", newer,
                generator->is_cmake ? "CMake" : "Meson");
        is_fresh = run_generator(generator,
                                 generator->is_cmake ? SP_STRINGS("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", ".")
                                                     : SP_STRINGS("reconfigure"),
                                 &output) &&
                   utimensat(AT_FDCWD, database, NULL, 0) == 0;
    }
    close(lock);
    return is_fresh || sp_fail(error, "%s is stale, and could not be generated again:\n%s", database,
                               output + (strlen(output) > 2000 ? strlen(output) - 2000 : 0));
}
