// The values in a graph's inputs that name rows or experts, just before it is computed.
#pragma once

#include "runtime/watch/watch.h"

void sp_watch_indices(const struct sp_computation * computation);
