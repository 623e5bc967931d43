// ggml's own source, where a compile database has it.
#pragma once

#include "analyzer/source/database.h"

struct sp_ggml_tree {
    const char * folder;             // that of ggml.c; NULL if ggml is prebuilt
    struct sp_strings flags;         // with which ggml.h means what it does there
    struct sp_strings backends;      // that the database builds, such as "cuda"
    struct sp_strings device_macros; // as in the database
};

// Marks ggml's units, and leaves only its core and a plain CPU backend in the database: no kernel is ever run.
struct sp_ggml_tree sp_ggml_tree_adopt(struct sp_database * database);
bool sp_ggml_tree_owns(const struct sp_ggml_tree * tree, const char * file);
