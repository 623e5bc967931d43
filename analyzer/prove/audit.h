// Tests an exploration against the world: points are drawn without regard to the regions, and run natively.
#pragma once

#include "analyzer/prove/explore.h"

struct sp_audit {
    size_t n_points;
    struct sp_gaps gaps; // for a point that lies in no region, or that ends otherwise than its region says
};

struct sp_audit sp_audit(const struct sp_exploration * exploration, const struct sp_task * task,
                         const struct sp_recipe * recipe, struct sp_error * error);
