// What an exploration has checked, and what it has left undecided.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/evidence.h"
#include "analyzer/run/symbolizer.h"

struct sp_scope sp_scope_describe(struct sp_exploration * exploration, const struct sp_task * task,
                                  struct sp_symbolizer * symbolizer);
// Gaps with one reason and one place are one part.
struct sp_undecided_parts sp_gaps_describe(struct sp_exploration * exploration, const struct sp_task * task,
                                           struct sp_symbolizer * symbolizer);
