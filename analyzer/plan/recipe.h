// Which files make up the checked program, and with which flags.
#pragma once

#include "analyzer/build/program.h"
#include "analyzer/config/config.h"

// `database` may be empty. `recipe` comes with its cache.
bool sp_recipe_make(const struct sp_config * config, struct sp_database * database, struct sp_recipe * recipe,
                    struct sp_error * error);
// Whether a unit of the database is compiled beside the harness.
bool sp_recipe_uses(const struct sp_config * config, const struct sp_unit * unit);
// The unit itself if the database has it, else its nearest neighbour, outside ggml if there is one. May be NULL.
const struct sp_unit * sp_nearest_unit(const struct sp_database * database, const char * file);
