// Runs a graph on the GPU with seeded inputs, under shapeproof's rules. Link //runtime/exec:libshapeproof_exec.so.
// Call from one thread at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ggml_cgraph;

// All zeros is the default.
struct sp_exec_options {
    uint64_t seed;
    bool dry_run;       // plan and check, with no GPU
    bool keep_going;    // past a broken rule or a wrong result
    bool time;          // also replay each graph that ran wholly on the GPU, and report its time
    bool json;          // the report's format
    size_t graph;       // of a file, from 1; 0 for all
    int cuda_arch;      // whose rules apply; 0 for the card's
    const char * as_of; // YYYY-MM-DD; NULL for the rules of the graph's own ggml
    const char * rules; // a shared library with a project's rules; may be NULL
    FILE * report;      // may be NULL
};

// The values are the exit statuses of `shapeproof exec`.
enum sp_exec_verdict { SP_EXEC_PASSED, SP_EXEC_FAILED, SP_EXEC_ERROR, SP_EXEC_UNKNOWN };

struct sp_exec_result {
    enum sp_exec_verdict verdict;
    size_t n_broken_rules, n_wrong; // nodes
    size_t n_on_gpu, n_on_cpu;      // in a dry run, as planned
    size_t n_unchecked;             // not run, or with nothing to compare them with
    char error[512];
};

// `path` is a capture.
struct sp_exec_result sp_exec_file(const char * path, const struct sp_exec_options * options);
// Only the graph's layouts are read, so it need not be allocated.
struct sp_exec_result sp_exec_graph(struct ggml_cgraph * graph, const struct sp_exec_options * options);

#ifdef __cplusplus
}
#endif
