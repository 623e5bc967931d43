// What a check found, ready to be printed.
#pragma once

#include "analyzer/trace/places.h"

// The values are the exit statuses.
enum sp_verdict { SP_PROVED, SP_FAILED, SP_ERROR, SP_UNKNOWN };

struct sp_value {
    const char * name;
    const char * label; // NULL for a number
    int64_t number;
};

struct sp_assignment SP_LIST(struct sp_value);

struct sp_size {
    int64_t value;
    const char * formula; // NULL if it is constant or has none
};

struct sp_shown_tensor {
    const char *role, *name, *op, *type;
    bool is_view;
    struct sp_size ne[SP_DIMS], nb[SP_DIMS], offset;
    struct sp_place made_at;
};

struct sp_finding {
    const char *rule, *message, *condition;
    enum sp_effect effect;
    struct sp_place place;
    struct sp_places trace, rounded_at;
    struct sp_assignment witness;
    struct sp_assignment works; // changes to the witness with which it was seen to pass; may be empty
    struct SP_LIST(struct sp_shown_tensor) tensors;
    bool aborts;                // so nothing after it was checked
    struct sp_strings subjects; // that have it
    const char *command,
        *working_command; // the program's own command lines for the witness and for `works`; may be NULL
};

struct sp_undecided {
    const char *part, *reason;
    const char * hint; // may be NULL
    struct sp_place place;
};

struct sp_refusal {
    int status;
    const char * message; // may be empty
    size_t n_regions;
    struct sp_assignment example;
};

struct sp_range {
    const char *name, *text;
    bool is_fixed;
};

struct sp_checked_setting {
    struct SP_LIST(struct sp_range) ranges;
    size_t n_regions;
    bool reached_graph;
};

struct sp_unknown_assertion {
    const char *op, *text;
    struct sp_place place;
};

// One architecture.
struct sp_subject {
    const char * name;
    enum sp_verdict verdict;
    const char * undecided; // the first reason, or NULL
    size_t n_regions;
    bool builds_graph;
};

// A later one outranks an earlier.
enum sp_standing { SP_CALL_UNREACHED, SP_CALL_PROVED, SP_CALL_UNDECIDED, SP_CALL_FAILED, SP_N_STANDINGS };

struct sp_call_site {
    struct sp_place place;
    enum sp_standing standing;
};

struct sp_call_sites SP_LIST(struct sp_call_site);

struct sp_result {
    enum sp_verdict verdict;
    const char * error;
    const char * root; // paths under it are shown without it
    struct SP_LIST(struct sp_finding) findings;
    struct SP_LIST(struct sp_undecided) undecided;
    struct SP_LIST(struct sp_refusal) refusals;
    struct SP_LIST(struct sp_checked_setting) settings;
    struct SP_LIST(struct sp_subject) subjects;
    bool has_coverage;
    struct sp_call_sites reached;  // by the traces
    struct sp_call_sites coverage; // every graph-building call in the source, in order; `function` is the callee
    struct sp_strings resolved;    // what a command line was taken to mean
    struct sp_strings limits;      // what else was not checked
    struct sp_strings assumptions;
    struct sp_strings backends, unchecked_backends;
    struct sp_strings operations;                                   // that the graphs have
    struct sp_strings no_kernel_rules;                              // those of them that the book does not know
    struct sp_strings fallbacks;                                    // those that CUDA left to the CPU somewhere
    struct SP_LIST(struct sp_unknown_assertion) unknown_assertions; // in their kernels
    size_t n_graphs;                                                // of a capture
    struct sp_strings no_contract;                                  // functions of a prebuilt ggml
    size_t n_runs, n_regions, n_solver_calls;
    double build_seconds, cover_seconds;
};
