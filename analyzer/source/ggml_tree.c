#include "analyzer/source/ggml_tree.h"

#include "base/file.h"
#include "rules/history.h"

#include <clang-c/Index.h>

#include <stdlib.h>
#include <string.h>

static const char backend_prefix[] = "ggml-";

// "cuda" for ggml-cuda/norm.cu; NULL for a file of the core, or outside ggml.
static char * backend_of(const struct sp_ggml_tree * tree, const char * file) {
    const char * rest = sp_path_under(file, tree->folder);
    if (!rest || !strchr(rest, '/') || !sp_starts_with(rest, backend_prefix)) {
        return NULL;
    }
    rest += strlen(backend_prefix);
    return sp_format("%.*s", (int) strcspn(rest, "/"), rest);
}

bool sp_ggml_tree_owns(const struct sp_ggml_tree * tree, const char * file) {
    const char * rest = sp_path_under(file, tree->folder);
    return rest && (sp_starts_with(rest, "ggml") || sp_starts_with(rest, "gguf"));
}

static void drop_backend_flags(struct sp_unit * unit) {
    size_t kept = 0;
    for (size_t i = 0; i < unit->flags.count; i++) {
        const char * flag = unit->flags.items[i];
        bool names_backend = sp_starts_with(flag, "-DGGML_USE_") && !sp_equal(flag, "-DGGML_USE_CPU");
        if (!names_backend && !(unit->origin == SP_ORIGIN_GGML && sp_starts_with(flag, "-m"))) {
            unit->flags.items[kept++] = flag;
        }
    }
    unit->flags.count = kept;
}

static bool spells(CXTranslationUnit file, CXToken token, const char * text) {
    CXString spelling = clang_getTokenSpelling(file, token);
    bool same = sp_equal(clang_getCString(spelling), text);
    clang_disposeString(spelling);
    return same;
}

static bool tokens_show(CXTranslationUnit file, const CXToken * tokens, unsigned count,
                        const struct sp_change_record * change) {
    int depth = 0;
    bool inside = false;
    for (unsigned i = 0; i < count; i++) {
        if (inside && depth && spells(file, tokens[i], change->predicate)) {
            return true;
        }
        inside |= !depth && spells(file, tokens[i], change->function);
        depth += spells(file, tokens[i], "{");
        bool closes = spells(file, tokens[i], "}");
        depth -= closes;
        inside &= depth || !(closes || spells(file, tokens[i], ";"));
    }
    return false;
}

// Tokens, not text, so that a comment does not count. Only the function itself is lexed, which is quick.
static bool file_shows(const char * path, const struct sp_change_record * change) {
    char * text = sp_file_read(path, NULL);
    bool shows = false;
    char * call = sp_format(" %s(", change->function);
    for (const char * at = text; at && !shows && (at = strstr(at, call)); at++) {
        const char * line = memrchr(text, '\n', (size_t) (at - text));
        const char * end = strstr(at, "\n}");
        if ((line && strchr(" \t/", line[1])) || !end) {
            continue;
        }
        struct CXUnsavedFile excerpt = {"excerpt.c", at, (unsigned long) (end + 2 - at)};
        CXIndex index = clang_createIndex(0, 0);
        CXTranslationUnit file = clang_parseTranslationUnit(index, excerpt.Filename, NULL, 0, &excerpt, 1,
                                                            CXTranslationUnit_SingleFileParse);
        CXToken * tokens = NULL;
        unsigned count = 0;
        clang_tokenize(file, clang_getCursorExtent(clang_getTranslationUnitCursor(file)), &tokens, &count);
        shows = tokens_show(file, tokens, count, change);
        clang_disposeTokens(file, tokens, count);
        clang_disposeTranslationUnit(file);
        clang_disposeIndex(index);
    }
    free(text);
    return shows;
}

static void find_changes(struct sp_ggml_tree * tree, const struct sp_units * units) {
    for (size_t i = 0; i < SP_N_CHANGES; i++) {
        const char * folder = sp_format("%s/%s", tree->folder, sp_changes[i].folder);
        for (size_t j = 0; j < units->count; j++) {
            if (sp_path_under(units->items[j].file, folder) && file_shows(units->items[j].file, &sp_changes[i])) {
                sp_strings_add_once(&tree->changes, sp_changes[i].name);
            }
        }
    }
}

struct sp_ggml_tree sp_ggml_tree_adopt(struct sp_database * database) {
    const struct sp_unit * core = sp_database_find(database, "ggml.c");
    if (!core) {
        return (struct sp_ggml_tree) {0};
    }
    struct sp_ggml_tree tree = {.folder = sp_path_parent(core->file)};
    sp_strings_extend(&tree.flags, &core->flags);
    for (size_t i = 0; i < database->all_files.count; i++) {
        const char * backend = backend_of(&tree, database->all_files.items[i]);
        if (backend) {
            sp_strings_add_once(&tree.backends, backend);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < database->units.count; i++) {
        struct sp_unit unit = database->units.items[i];
        const char * backend = backend_of(&tree, unit.file);
        unit.origin = sp_ggml_tree_owns(&tree, unit.file) ? SP_ORIGIN_GGML : unit.origin;
        drop_backend_flags(&unit);
        if (!backend ||
            (sp_equal(backend, "cpu") && !sp_strings_match(SP_STRINGS("*/cpu-feats.cpp", "*/kleidiai/*"), unit.file))) {
            database->units.items[kept++] = unit;
        }
    }
    database->units.count = kept;
    find_changes(&tree, &database->units);
    return tree;
}
