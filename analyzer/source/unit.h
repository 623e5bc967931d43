// A source file, and how it is compiled.
#pragma once

#include "base/text.h"

enum sp_origin {
    SP_ORIGIN_HARNESS,
    SP_ORIGIN_PROJECT, // from the compile database
    SP_ORIGIN_GGML,    // the same, but a part of ggml
    SP_ORIGIN_SUPPORT, // shapeproof's own
};

struct sp_unit {
    const char * file; // absolute
    const char * directory;
    struct sp_strings flags;
    enum sp_origin origin;
    bool is_cpp;
    const char * root;     // of its tree, whose own path is kept out of the object so that clones share it; may be NULL
    const char * unity;    // the generated file in which the build compiles it; may be NULL
    const char * stand_in; // a file that takes its place if it does not compile; may be NULL
    struct sp_strings left_out; // flags of the build that shapeproof cannot use
    bool shares_header;         // its first, with many others
    bool is_kernel;             // as in a struct sp_instrumentation
};

struct sp_units SP_LIST(struct sp_unit);

// Stands for the root in debug information. In __FILE__, nothing does.
#define SP_ANY_ROOT "/shapeproof-tree"

bool sp_is_c_source(const char * path);
bool sp_is_cpp_source(const char * path);

// Clang's driver would take the build's own precompiled header for a plain -include.
#define SP_FORCED_INCLUDE "-Xclang=-include"

// Reads the flag at `*index` with its value, as one word in its usual spelling and with an absolute path. NULL if it
// only names an output, or is for another tool.
const char * sp_flag_read(const struct sp_strings * words, size_t * index, const char * directory);
// The folder that a flag from sp_flag_read adds to the search for headers, or NULL.
const char * sp_flag_header_folder(const char * flag);
bool sp_flag_is_for_preprocessor(const char * flag);
// Adds a user's own flags: those for the linker to `link`, the rest to `compile`.
void sp_flags_sort(const struct sp_strings * flags, const char * directory, struct sp_strings * compile,
                   struct sp_strings * link);
// Adds the flags that suit the unit's language.
void sp_unit_add_flags(struct sp_unit * unit, const struct sp_strings * flags);
