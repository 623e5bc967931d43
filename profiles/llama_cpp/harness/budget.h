// Some architectures get more room for nodes as n_ubatch grows. Then every address in a graph would depend on n_ubatch,
// so a trace builds in a fixed room, and compares what it used with the real budget.
#pragma once

#include <cstdint>

struct llm_graph_params;
struct ggml_cgraph;

void set_fixed_room(uint32_t n_nodes);
void check_budget(const llm_graph_params & params, ggml_cgraph * graph);
