// shapeproof.h for a harness that runs at one point, with no tracing.
#pragma once

#include <stdbool.h>

// Whether the program is a harness: it was given a point, or has asked for a parameter.
bool sp_point_is_in_use(void);
// Defined by the host.
void sp_point_was_asked_for(void);
// What follows the last "name=" in the point, or NULL.
const char * sp_point_entry(const char * name);
