// What shapeproof knows of particular programs: how to recognise their trees, and what to check in them.
#pragma once

#include "analyzer/config/config.h"
#include "analyzer/source/database.h"

// The choice that --arch sets.
#define SP_ARCH_PARAMETER "arch"

struct sp_profile {
    const char * name;
    const char * marker; // a file of the tree that its compile database lists
    const char * folder; // of its profile.yaml and its harness, in this repository
};

// NULL if the database is of no known program; else `*root` is the top of its tree.
const struct sp_profile * sp_profile_detect(const struct sp_database * database, const char ** root);
// Adds the profile's configuration, with its harness unpacked into the cache.
bool sp_profile_load(const struct sp_profile * profile, const char * root, const char * cache,
                     struct sp_config * config, struct sp_error * error);
// The defaults of all profiles: any harness that borrows their names gets witnesses near their numbers.
struct sp_bindings sp_profiles_customary_values(void);
