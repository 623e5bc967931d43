// What the graph checker needs from the program around it: the tracer, or the native runtime.
#pragma once

#include "rules/rule.h"

const struct sp_target * sp_host_target(void);
// Nodes enter a graph. Returns whether to check them.
bool sp_host_note_graph(bool is_new);
void sp_host_note_node(const char * op, const void * node);
// `node` is the ggml tensor whose maker is to blame, or NULL to blame the caller.
void sp_host_report(const struct sp_violation * violation, void * node);
// The node that the graph checker is reporting, else NULL.
extern _Thread_local const struct sp_tensor * sp_node_in_hand;
