// Finds the graph that breaks no assertion and gives wrong numbers: a view, a reshape or an operand that does not keep
// to the axes of its source, and channels that nothing reads.
#pragma once

#include "analyzer/axes/reasoning.h"

// Adds to the reasoning's literals and confusions.
void sp_check_axes(struct sp_reasoning * r, const struct sp_whole_graph * graph);
