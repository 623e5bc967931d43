// Holds the indices that a program writes into a graph's inputs to their tables. They are read when it computes the
// graph, or gives up its memory.
#pragma once

#include <ggml.h>

enum sp_data_event { SP_DATA_UNTOUCHED, SP_DATA_ALLOCATED, SP_DATA_COMPUTED, SP_DATA_FREED };

// A node has entered a graph.
void sp_indices_watch(const struct ggml_tensor * node);
// What a function of ggml does to the data of tensors.
enum sp_data_event sp_data_event_of(const char * function);
// Around a call of it. `subject` is its first argument.
void sp_indices_before(enum sp_data_event event, const char * function, const void * subject);
void sp_indices_after(enum sp_data_event event);
// As a traced ggml_free begins.
void sp_indices_end_context(const struct ggml_context * context);
