// Puts the reports of shards together, and notices one that is missing or that does not belong.
#pragma once

#include "analyzer/prove/result.h"

enum { SP_MAX_SHARDS = 10000 };

// There is one of `names` for each of `shards`, for messages. A missing shard is an undecided part.
bool sp_shards_merge(const struct sp_result * shards, const struct sp_strings * names, struct sp_result * whole,
                     struct sp_error * error);
