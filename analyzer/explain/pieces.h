// Regions and gaps as pieces of a set of points.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/points.h"

json_t * sp_piece_of_region(struct sp_exploration * exploration, const struct sp_region * region);
// Where the time runs out differs from run to run, so such a gap stands for all of its setting.
json_t * sp_piece_of_gap(struct sp_exploration * exploration, const struct sp_task * task, const struct sp_gap * gap);
