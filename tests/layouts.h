// Seeded nodes that ggml's constructors accept, across operations, types, views and limits.
#pragma once

#include "runtime/capture/read.h"

// A graph of one node, whose operands are leaves or views of them. `reaches_limits` allows extents near 65535.
struct sp_captured_graph layout_draw(uint64_t number, bool reaches_limits);
