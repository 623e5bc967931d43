// What a harness uses to declare the settings that shapeproof explores.
// Built natively, a harness runs the one point named by SHAPEPROOF_POINT, such as "n_ubatch=512,pooling=mean".
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A parameter; both ends are included. Asking for a name again gives the same value.
int64_t sp_range(const char * name, int64_t lo, int64_t hi);

// An index into a NULL-ended list.
int sp_choice(const char * name, const char * const * labels);

// Leaves out the points where the condition is false.
void sp_assume(bool condition);

// Ends the run and leaves its points undecided: for a harness that cannot set up what it was asked to check.
__attribute__((noreturn)) void sp_undecided(const char * reason);

// Ends the whole check with an error: for input that is wrong at every point, such as a damaged file.
__attribute__((noreturn)) void sp_bad_input(const char * message);

struct ggml_tensor;

// Whether the device of --backend computes this node, and does not leave it to the CPU: for a program that asks its
// backend before it chooses a graph. Put the node into a graph first. Always true with --backend cpu.
bool sp_backend_takes(const struct ggml_tensor * node);

struct ggml_cgraph;

// Each is a finding unless it holds: that a finished graph reads the weight, and that a result has so many rows.
void sp_expect_in_graph(struct ggml_cgraph * graph, const struct ggml_tensor * weight);
void sp_expect_rows(const struct ggml_tensor * result, int64_t n_rows);

// A finding unless a graph that the program is about to use again equals the one that it would build now.
void sp_expect_same_graph(struct ggml_cgraph * reused, struct ggml_cgraph * rebuilt);

// Around the code that sets the inputs of an allocated graph, which lie in host memory. The second gives a finding for
// an element that a node reads, and that still holds what the first filled it with.
void sp_poison_inputs(struct ggml_cgraph * graph);
void sp_expect_inputs_written(struct ggml_cgraph * graph);

// From here on, each access must stay inside its allocation, even if no parameter decides the size. It slows a trace.
void sp_guard_allocations(void);

// False in a native run, such as the one that confirms a witness. A harness that stands in for slow code while it is
// traced should then run the real thing.
bool sp_is_proving(void);

#ifdef __cplusplus
}
#endif
