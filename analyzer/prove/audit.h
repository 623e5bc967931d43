// Tests a covering against the world: points are drawn without regard to the regions, and run natively.
#pragma once

#include "analyzer/prove/cover.h"

// A point that lies in no region, or that ends otherwise than its region says, adds a gap.
bool sp_audit(struct sp_covering * covering, const struct sp_task * task, const struct sp_recipe * recipe,
              size_t * n_audited, struct sp_error * error);
