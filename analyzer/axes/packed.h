// A recurrent block returns its outputs and then its states in one tensor, whose dimensions describe neither.
#pragma once

#include "analyzer/axes/graph.h"
#include "analyzer/axes/reasoning.h"

// Of a view of such a tensor.
void sp_check_packed_view(struct sp_reasoning * r, const struct sp_graph_tensor * view);
