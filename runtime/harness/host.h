// What the graph checker needs from the program around it: the tracer, or the native runtime.
#pragma once

#include "rules/rule.h"

const struct sp_target * sp_host_target(void);
// Nodes enter a graph. Returns whether to check them.
bool sp_host_note_graph(bool is_new);
// Ahead of the rules. `digest` is 0 if it is not known.
void sp_host_note_node(const char * op, const void * node, uint64_t digest);
// After them, and also for a node that repeats one. Returns whether to pass on its words, if it computes anything.
bool sp_host_note_use(const void * node, uint64_t digest);
void sp_host_note_words(const struct sp_tensor * node, const int64_t * words, size_t count);
// `culprit` is the tensor whose maker is to blame, or NULL to blame the caller.
void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit);
