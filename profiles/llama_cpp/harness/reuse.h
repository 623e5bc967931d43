// Compares a graph that llama.cpp is about to use again with the one that it would build.
#pragma once

struct llm_graph_params;

// Of the graph in `params`. Returns whether it is still fit for use.
bool compare_with_rebuilt(const llm_graph_params & params);
