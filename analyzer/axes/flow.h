// How axes pass from a node's operands to its result, and where the operands must agree in them.
#pragma once

#include "analyzer/axes/reasoning.h"

// Its sources have theirs.
void sp_follow_node(struct sp_reasoning * r, struct sp_graph_tensor * node);
// One for each dimension, of no known kind.
void sp_give_plain_axes(const struct sp_reasoning * r, struct sp_graph_tensor * tensor);
