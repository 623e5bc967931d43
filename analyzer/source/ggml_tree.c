#include "analyzer/source/ggml_tree.h"

#include "base/file.h"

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
    struct sp_strings kept = {0};
    for (size_t i = 0; i < unit->flags.count; i++) {
        const char * flag = unit->flags.items[i];
        bool names_backend = sp_starts_with(flag, "-DGGML_USE_") && !sp_equal(flag, "-DGGML_USE_CPU");
        if (!names_backend && !(unit->origin == SP_ORIGIN_GGML && sp_starts_with(flag, "-m"))) {
            SP_PUSH(&kept, flag);
        }
    }
    unit->flags = kept;
}

struct sp_ggml_tree sp_ggml_tree_adopt(struct sp_database * database) {
    const struct sp_unit * core = sp_database_find(database, "ggml.c");
    if (!core) {
        return (struct sp_ggml_tree) {0};
    }
    struct sp_ggml_tree tree = {.folder = sp_path_parent(core->file), .device_macros = database->device_macros};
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
        unit.unity = unit.origin == SP_ORIGIN_GGML ? NULL : unit.unity; // its files are not written to share one
        drop_backend_flags(&unit);
        if (!backend ||
            (sp_equal(backend, "cpu") && !sp_strings_match(SP_STRINGS("*/cpu-feats.cpp", "*/kleidiai/*"), unit.file))) {
            database->units.items[kept++] = unit;
        }
    }
    database->units.count = kept;
    return tree;
}
