#include "analyzer/source/unit.h"

#include "base/file.h"

#include <string.h>

// Those with a value that may be the next word. A longer name comes before its own prefix.
static const struct valued_flag {
    const char * name;
    enum { TEXT, HEADER_FOLDER, FILE_IF_THERE, LIBRARY_FOLDER, LIBRARY, DROPPED } value;
} valued_flags[] = {
    {"-D", TEXT},
    {"-U", TEXT},
    {"-I", HEADER_FOLDER},
    {"-isystem", HEADER_FOLDER},
    {"-iquote", HEADER_FOLDER},
    {"-idirafter", HEADER_FOLDER},
    {"-include-pch", DROPPED},
    {"-include", FILE_IF_THERE},
    {"-imacros", FILE_IF_THERE},
    {"-L", LIBRARY_FOLDER},
    {"-l", LIBRARY},
    {"-o", DROPPED},
    {"-MF", DROPPED},
    {"-MT", DROPPED},
    {"-MQ", DROPPED},
};

bool sp_is_c_source(const char * path) {
    return sp_ends_with(path, ".c");
}

bool sp_is_cpp_source(const char * path) {
    return sp_strings_match(SP_STRINGS("*.cpp", "*.cc", "*.cxx", "*.c++", "*.C"), path);
}

static const struct valued_flag * find_valued(const char * flag) {
    for (size_t i = 0; i < SP_COUNT(valued_flags); i++) {
        if (sp_starts_with(flag, valued_flags[i].name)) {
            return &valued_flags[i];
        }
    }
    return NULL;
}

// Reads the flag at `*index` with its value, as one word. NULL if it is dropped.
static const char * read_flag(const struct sp_strings * words, size_t * index, const char * directory) {
    const char * flag = words->items[*index];
    const struct valued_flag * valued = find_valued(flag);
    if (!valued) {
        return flag;
    }
    const char * value = flag + strlen(valued->name);
    while ((!*value || sp_equal(value, "-Xclang")) && *index + 1 < words->count) {
        value = words->items[++*index];
    }
    const char * path =
        *value == '/' || valued->value == TEXT || valued->value == DROPPED ? value : sp_path_resolve(directory, value);
    bool is_path = valued->value == HEADER_FOLDER || valued->value == LIBRARY_FOLDER ||
                   (valued->value == FILE_IF_THERE && sp_file_exists(path));
    return valued->value == DROPPED ? NULL : sp_format("%s%s", valued->name, is_path ? path : value);
}

const char * sp_flag_header_folder(const char * flag) {
    const struct valued_flag * valued = find_valued(flag);
    return valued && valued->value == HEADER_FOLDER ? flag + strlen(valued->name) : NULL;
}

bool sp_flag_is_for_preprocessor(const char * flag) {
    return find_valued(flag) && find_valued(flag)->value <= FILE_IF_THERE;
}

struct sp_strings sp_flags_with_meaning(const struct sp_strings * command, const char * directory) {
    const struct sp_strings * meaningful =
        SP_STRINGS("-std=*", "-pthread", "-f*signed-char", "-fwrapv", "-ftrapv", "-fshort-enums", "-fshort-wchar",
                   "-fpack-struct*", "-fexceptions", "-fno-exceptions", "-frtti", "-fno-rtti", "-fcommon",
                   "-fms-extensions", "-f*char8_t", "-fgnu89-inline", "-fno-access-control", "-march=*", "-mavx*",
                   "-msse*", "-mssse3", "-mf16c", "-mfma", "-mbmi*", "-mamx-*", "-mpopcnt", "-maes");
    struct sp_strings flags = {0};
    for (size_t i = 1; i < command->count; i++) {
        const char * flag = read_flag(command, &i, directory);
        if (flag && (sp_flag_is_for_preprocessor(flag) || sp_strings_match(meaningful, flag))) {
            SP_PUSH(&flags, flag);
        }
    }
    return flags;
}

void sp_flags_sort(const struct sp_strings * flags, const char * directory, struct sp_strings * compile,
                   struct sp_strings * link) {
    for (size_t i = 0; i < flags->count; i++) {
        const char * flag = read_flag(flags, &i, directory);
        if (!flag || sp_equal(flag, "-c")) {
            continue;
        }
        if (*flag != '-' && sp_strings_match(SP_STRINGS("*.so", "*.so.*", "*.a", "*.o"), flag)) {
            SP_PUSH(link, sp_path_resolve(directory, flag));
        } else {
            struct sp_strings * list = sp_strings_match(SP_STRINGS("-l*", "-L*", "-Wl,*"), flag) ? link : compile;
            SP_PUSH(list, flag);
        }
        if (sp_starts_with(flag, "-L")) {
            SP_PUSH(link, sp_format("-Wl,-rpath,%s", flag + 2));
        }
    }
}

// A value that nothing can see must not be part of a key in the cache.
static void drop_definition(struct sp_strings * flags, const char * later) {
    size_t length = strcspn(later, "="), kept = 0;
    for (size_t i = 0; i < flags->count; i++) {
        const char * flag = flags->items[i];
        if (!sp_starts_with(later, "-D") || strcspn(flag, "=") != length || strncmp(flag, later, length) != 0) {
            flags->items[kept++] = flag;
        }
    }
    flags->count = kept;
}

void sp_unit_add_flags(struct sp_unit * unit, const struct sp_strings * flags) {
    for (size_t i = 0; i < flags->count; i++) {
        drop_definition(&unit->flags, flags->items[i]);
        if (!sp_starts_with(flags->items[i], "-std=") || (strstr(flags->items[i], "++") != NULL) == unit->is_cpp) {
            SP_PUSH(&unit->flags, flags->items[i]);
        }
    }
}
