// Whether a set of points (analyzer/prove/points.h) has outgrown those that are known.
#pragma once

#include "analyzer/prove/result.h"

struct sp_known_points {
    const json_t * pieces;
    const struct sp_strings * subjects; // of which `pieces` speak
    const json_t * for_others;          // what a point of another subject is compared with, whatever their subject
};

// NULL if every point is known. Otherwise a sentence that gives a new one, or says that the sets could not be compared.
const char * sp_growth_find(const json_t * points, const struct sp_known_points * known, double deadline);
