// Watches how the inputs of each graph are set.
#pragma once

#include <cstdint>

// A mask has a value for each token and cell, so a trace does not fill the inputs of a larger micro-batch.
constexpr uint32_t most_watched_tokens = 40;

// From now on each input has an allocation of its own. Buffers overlap, and would lose what is written to one.
void part_inputs();
// Also guards each allocation, and checks that each input is written.
void watch_inputs();
