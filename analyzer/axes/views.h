// Holds a view to the axes of its source.
#pragma once

#include "analyzer/axes/reasoning.h"

// Gives the view its axes, where they are known.
void sp_follow_view(struct sp_reasoning * r, struct sp_graph_tensor * view);
