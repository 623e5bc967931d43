// Holds a view to the axes of its source.
#pragma once

#include "analyzer/axes/reasoning.h"

// Gives the view its axes, where they are known.
void sp_follow_view(struct sp_reasoning * r, struct sp_graph_tensor * view);
// Whether it splits blocks or leaves its owner, which is a finding of its own.
bool sp_breaks_layout(struct sp_reasoning * r, const struct sp_graph_tensor * view);
