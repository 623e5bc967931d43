// Splits a check by architecture, or by setting too, so that parts can be reused, chosen and spread over shards.
#pragma once

#include "analyzer/plan/selection.h"

// `shard` gets the key that the shards of this check share.
struct sp_evidence sp_prove_in_parts(const struct sp_plan * plan, const struct sp_program * program,
                                     const struct sp_selection * selection, struct sp_gate * gate,
                                     struct sp_shard * shard, struct sp_error * error);
