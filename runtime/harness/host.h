// What the graph checker needs from the program around it: the tracer, or the native runtime.
#pragma once

#include "rules/graph.h"

enum sp_graph_position { SP_FOLLOWS, SP_STARTS, SP_RESUMES }; // the last, after nodes of another graph

const struct sp_target * sp_host_target(void);
// Nodes enter a graph. Returns whether to check them.
bool sp_host_note_graph(bool is_new);
// Ahead of the rules. `digest` is 0 if it is not known.
void sp_host_note_node(const char * op, const void * node, uint64_t digest);
// After them, and also for a node that repeats one. Returns whether to pass on its words.
bool sp_host_note_use(const void * node, uint64_t digest);
void sp_host_note_words(const struct sp_visit * visit, const int64_t * words, size_t count);
// Last. Each pair is a tensor of its words, and the owner of that tensor's bytes.
void sp_host_note_edges(const void * const * pairs, size_t count, enum sp_graph_position position, bool is_output);
// For sp_backend_takes; see SP_PLACEMENTS.
const char * sp_host_placements(void);
void sp_host_note_question(uint64_t digest, const char * topic, bool answer);
// `culprit` is the tensor whose maker is to blame, or NULL to blame the caller.
void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit);
