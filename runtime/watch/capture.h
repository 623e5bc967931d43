// Writes graphs to the file that the user named, if there is one.
#pragma once

#include "runtime/watch/watch.h"

#include <stdint.h>

// Remembers each node's sources, for when this thread captures the graph after a scheduler has replaced some.
void sp_capture_keep_sources(struct ggml_cgraph * graph);
// Writes the first few graphs that differ in their digests, and as many again that break a rule.
void sp_capture(const struct sp_computation * computation, uint64_t digest, bool violates);
