// Keeps the cache within its size. An entry is all that is named after one key; nothing else in the folder is touched.
#pragma once

#include "base/text.h"

#include <stdint.h>

#define SP_CACHE_SIZE_VARIABLE "SHAPEPROOF_CACHE_SIZE"

struct sp_cache_usage {
    uint64_t bytes;
    size_t n_entries;
    size_t n_in_use; // by processes that still run
};

bool sp_cache_limit(uint64_t * bytes, struct sp_error * error);

// Until this process ends, none evicts what it uses. It then trims the cache, if that has outgrown its limit.
bool sp_cache_join(const char * cache, struct sp_error * error);
// Comes before any look at the path, which starts with a key.
void sp_cache_note_use(const char * path);

// Evicts what was used longest ago, until the rest fits or is in use, and returns that rest.
struct sp_cache_usage sp_cache_shrink(const char * cache, uint64_t bytes);
