// What became of every point of one setting and one architecture, for the HTML report to draw.
//
// A map has `architecture`, `setting`, `point` (a place to start from), `finding` (the fingerprint of the one that it
// was made for, or null), `whole` (false if regions were left out) and `points`, a packed set whose pieces also have a
// `status`.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/evidence.h"

// The map that `region` lies in, if the task wants maps. `finding` may be NULL.
void sp_map_add(struct sp_exploration * exploration, const struct sp_task * task, const struct sp_region * region,
                const struct sp_finding * finding, json_t * maps);
// One for each setting and architecture.
void sp_maps_add_all(struct sp_exploration * exploration, const struct sp_task * task, json_t * maps);
