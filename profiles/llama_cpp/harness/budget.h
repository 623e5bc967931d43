// Some architectures get more room for nodes as n_ubatch grows. Then every address in a graph would depend on n_ubatch,
// so a trace builds in a fixed room, and compares what it used with the real budget.
#pragma once

#include <cstdint>

void set_fixed_room(uint32_t n_nodes);
