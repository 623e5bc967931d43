// Builds a harness with its project and shapeproof's own support into one program.
#pragma once

#include "analyzer/instrument/assumption.h"
#include "analyzer/instrument/cut.h"
#include "analyzer/source/ggml_tree.h"

struct sp_recipe {
    const char * cache;
    struct sp_units harness, project;
    bool links_whole_project; // else only the units that something refers to, as from a static library
    struct sp_strings group;  // patterns of files that may be compiled several at a time
    struct sp_strings rules;  // C files with the project's own
    struct sp_strings link_flags;
    struct sp_ggml_tree ggml;
    struct sp_strings ggml_flags; // that say which ggml.h is meant
    struct sp_assumptions assumptions;
    struct sp_cuts cuts;
    struct sp_strings environment; // of each run
    bool captures;                 // a program that is not traced writes its graphs
    double deadline;               // for compiling the traced program; 0 for none
};

struct sp_program {
    const char * path;
    const struct sp_recipe * recipe;
    struct sp_strings sources; // see sp_program_list_sources
};

// A program that is not traced runs one point natively. False with no message if the deadline passes.
bool sp_program_build(const struct sp_recipe * recipe, bool traced, struct sp_program * program,
                      struct sp_error * error);
// The user's own files that the compiler reads, sorted. It compiles nothing.
bool sp_program_list_sources(const struct sp_recipe * recipe, struct sp_strings * sources, struct sp_error * error);
