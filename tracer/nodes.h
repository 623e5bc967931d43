// Records the nodes and their graphs, for the analyzer to follow their axes and to trace the backends on.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The rules are about to judge a node.
void sp_nodes_begin(uint64_t digest);
// Of that node. 0 unless the backends are traced.
uint64_t sp_nodes_digest(void);
// The rule book says that a backend declines it. False if it has no record in which to keep that.
bool sp_nodes_decline(void);
bool sp_nodes_have_scenes(void);
