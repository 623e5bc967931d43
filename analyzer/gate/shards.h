// Puts the reports of shards together, and notices one that is missing or that does not belong.
#pragma once

#include "analyzer/result/result.h"

enum { SP_MAX_SHARDS = 10000 };

struct sp_merged_shards {
    struct sp_evidence evidence; // a missing shard is an undecided part
    struct sp_warnings warnings;
    bool is_partial;
};

// There is one of `names` for each of `shards`, for messages.
struct sp_merged_shards sp_shards_merge(const struct sp_result * shards, const struct sp_strings * names,
                                        struct sp_error * error);
