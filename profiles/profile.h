// What shapeproof knows of particular programs: how to recognise their trees, and what to check in them.
#pragma once

#include "analyzer/config/config.h"
#include "analyzer/source/database.h"

// In a profile's harness. A file there takes the place of its namesake in a tree for which that does not compile.
#define SP_STAND_IN_FOLDER "stand_ins"

// What a command line of the program asks to have checked.
struct sp_invocation {
    const char * model;          // may be NULL
    struct sp_bindings resolved; // the parameters that it decides
    struct sp_settings settings; // the stages that it goes through
};

// Which model a command line names.
struct sp_model_source {
    const char * file;   // the user's; NULL for a synthetic one
    const char * folder; // in which synthetic ones are saved; may be NULL
};

// The functions may be NULL.
struct sp_profile {
    const char * name;
    const char * marker;                   // a file of the tree that its compile database lists
    const char * folder;                   // of its profile.yaml and its harness, in this repository
    const char * const * model_parameters; // those that a model file replaces, up to a NULL; NULL if it takes no file
    bool (*read_command)(const char * text, struct sp_invocation * invocation, struct sp_error * error);
    const char * (*write_command)(const struct sp_bindings * point, struct sp_model_source model);
    // The architectures whose code a file is. False if it is no model file, and so may matter to all.
    bool (*architectures_of)(const char * root, const char * file, struct sp_strings * names);
    struct sp_strings (*architectures_named)(const char * root, const char * patch);
};

// NULL if the database is of no known program; else `*root` is the top of its tree.
const struct sp_profile * sp_profile_detect(const struct sp_database * database, const char ** root);
// Adds the profile's configuration, with its harness unpacked into the cache.
bool sp_profile_load(const struct sp_profile * profile, const char * root, const char * cache,
                     struct sp_config * config, struct sp_error * error);
// The defaults of the first profile: any harness that borrows their names gets witnesses near their numbers.
struct sp_bindings sp_profiles_customary_values(void);
