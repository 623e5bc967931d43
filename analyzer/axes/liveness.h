// Channels that are computed, and that nothing reads for any token.
#pragma once

#include "analyzer/axes/reasoning.h"

// Of the node in hand. All the graph's nodes have their axes.
void sp_find_unread_channels(struct sp_reasoning * r, const struct sp_whole_graph * graph);
