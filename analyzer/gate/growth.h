// Whether a set of points (analyzer/result/points.h) has outgrown those that are known.
#pragma once

#include "analyzer/result/finding.h"
#include "analyzer/result/points.h"

struct sp_known_points {
    const json_t * pieces;
    const struct sp_strings * subjects; // of which `pieces` speak
    const json_t * for_others;          // what a point of another subject is compared with, whatever their subject
    const char * subject_name;
};

// No remark if every point is known. Else one that gives a new point, or says that the sets could not be compared.
struct sp_remark sp_growth_find(const json_t * points, const struct sp_known_points * known, double deadline);
