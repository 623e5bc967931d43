// Sets of points (points.h) in the form in which they are stored.
#pragma once

#include <jansson.h>

// Each condition once, and one piece for those that differ only in the choice `subject`. NULL gives null.
json_t * sp_points_pack(const json_t * points, const char * subject);
// NULL if it is malformed.
json_t * sp_points_unpack(const json_t * packed);
