#include "analyzer/source/unit.h"

#include "base/file.h"

#include <string.h>

// Those with a value that may be the next word. A longer name comes before its own prefix.
static const struct valued_flag {
    const char * name;
    enum {
        TEXT,
        HEADER_FOLDER,
        PATH,
        FILE_IF_THERE,
        OTHER_PATH,
        OTHER_TEXT,
        DROPPED
    } value;            // the first four are the preprocessor's
    const char * usual; // NULL for its own name
} valued_flags[] = {
    {"-D", TEXT, NULL},
    {"--define-macro", TEXT, "-D"},
    {"-U", TEXT, NULL},
    {"--undefine-macro", TEXT, "-U"},
    {"-I", HEADER_FOLDER, NULL},
    {"-isystem", HEADER_FOLDER, NULL},
    {"-iquote", HEADER_FOLDER, NULL},
    {"-idirafter", HEADER_FOLDER, NULL},
    {"-cxx-isystem", HEADER_FOLDER, NULL},
    {"--include-directory-after", HEADER_FOLDER, "-idirafter"},
    {"--include-directory", HEADER_FOLDER, "-I"},
    {"-iprefix", TEXT, NULL},
    {"--include-prefix", TEXT, "-iprefix"},
    {"-iwithprefixbefore", TEXT, NULL},
    {"-iwithprefix", TEXT, NULL},
    {"--include-with-prefix-before", TEXT, "-iwithprefixbefore"},
    {"--include-with-prefix-after", TEXT, "-iwithprefix"},
    {"--include-with-prefix", TEXT, "-iwithprefix"},
    {"--embed-dir", PATH, "--embed-dir="},
    {"-include-pch", OTHER_PATH, NULL},
    {SP_FORCED_INCLUDE, FILE_IF_THERE, NULL},
    {"-include", FILE_IF_THERE, SP_FORCED_INCLUDE},
    {"--include", FILE_IF_THERE, SP_FORCED_INCLUDE},
    {"-imacros", FILE_IF_THERE, NULL},
    {"--imacros", FILE_IF_THERE, "-imacros"},
    {"--sysroot", OTHER_PATH, "--sysroot="},
    {"-isysroot", OTHER_PATH, "--sysroot="},
    {"-L", OTHER_PATH, NULL},
    {"-l", OTHER_TEXT, NULL},
    {"--stdlib", OTHER_TEXT, "-stdlib="},
    {"--std", OTHER_TEXT, "-std="},
    {"-x", OTHER_TEXT, NULL},
    {"--language", OTHER_TEXT, "-x"},
    {"-target", OTHER_TEXT, "--target="},
    {"-o", DROPPED, NULL},
    {"--output", DROPPED, NULL},
    {"-MF", DROPPED, NULL},
    {"-MT", DROPPED, NULL},
    {"-MQ", DROPPED, NULL},
    {"-MJ", DROPPED, NULL},
    {"-Xassembler", DROPPED, NULL},
    {"--param", DROPPED, NULL},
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

const char * sp_flag_read(const struct sp_strings * words, size_t * index, const char * directory) {
    const char * flag = words->items[*index];
    const struct valued_flag * valued = find_valued(flag);
    if (!valued) {
        return flag;
    }
    const char * value = flag + strlen(valued->name);
    value += sp_starts_with(flag, "--") && *value == '=';
    while ((!*value || sp_equal(value, "-Xclang")) && *index + 1 < words->count) {
        value = words->items[++*index];
    }
    if (valued->value == DROPPED) {
        return NULL;
    }
    if (*value != '/' && valued->value != TEXT && valued->value != OTHER_TEXT) {
        const char * path = sp_path_resolve(directory, value);
        value = valued->value != FILE_IF_THERE || sp_file_exists(path) ? path : value;
    }
    return sp_format("%s%s", valued->usual ? valued->usual : valued->name, value);
}

const char * sp_flag_header_folder(const char * flag) {
    const struct valued_flag * valued = find_valued(flag);
    return valued && valued->value == HEADER_FOLDER ? flag + strlen(valued->name) : NULL;
}

bool sp_flag_is_for_preprocessor(const char * flag) {
    return find_valued(flag) && find_valued(flag)->value <= FILE_IF_THERE;
}

void sp_flags_sort(const struct sp_strings * flags, const char * directory, struct sp_strings * compile,
                   struct sp_strings * link) {
    for (size_t i = 0; i < flags->count; i++) {
        const char * flag = sp_flag_read(flags, &i, directory);
        if (!flag || sp_equal(flag, "-c") || sp_starts_with(flag, "-include-pch")) {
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
    struct sp_strings own = {0}; // the old list may be another unit's too
    sp_strings_extend(&own, &unit->flags);
    unit->flags = own;
    for (size_t i = 0; i < flags->count; i++) {
        drop_definition(&unit->flags, flags->items[i]);
        if (!sp_starts_with(flags->items[i], "-std=") || (strstr(flags->items[i], "++") != NULL) == unit->is_cpp) {
            SP_PUSH(&unit->flags, flags->items[i]);
        }
    }
}
