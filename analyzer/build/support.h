// shapeproof's own sources, which travel inside it and are compiled into each checked program.
#pragma once

#include "analyzer/build/objects.h"
#include "analyzer/build/program.h"
#include "base/embedded.h"

// A link error if the project's file of rules lacks the function.
#define SP_REQUIRE_RULES "-Wl,--defsym=sp_required_rules=sp_project_rules"

extern const struct sp_embedded sp_support_files[];

// `folder` is where they were unpacked.
struct sp_unit sp_support_unit(const char * folder, const char * file);
void sp_support_add_jobs(struct sp_jobs * jobs, const struct sp_recipe * recipe, const char * folder, bool traced);
// A folder with only the files whose paths start so, or NULL. Its name does not change with the others.
char * sp_support_unpack(const char * cache, const char * prefix, struct sp_error * error);
// A folder with shapeproof.h, or NULL.
char * sp_public_header_unpack(const char * cache, struct sp_error * error);
// A shared library of a project's own rules, or NULL.
char * sp_rules_library_build(const char * cache, const struct sp_strings * files, struct sp_error * error);
