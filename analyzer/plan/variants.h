// The programs in a compile database that compiles a file in several ways, as for two targets or two configurations.
#pragma once

#include "analyzer/config/config.h"
#include "analyzer/source/database.h"

enum { SP_MAX_VARIANTS = 64 };

struct sp_variant {
    struct sp_units units; // each file once
    const char * name;     // what sets it apart; NULL if it is the only one
};

struct sp_variants SP_LIST(struct sp_variant);

// Each way of compiling a file that the check uses is in one of them, with the other files' most similar flags. There
// is at least one.
bool sp_variants_find(const struct sp_database * database, const struct sp_config * config, const char * root,
                      struct sp_variants * variants, struct sp_error * error);
