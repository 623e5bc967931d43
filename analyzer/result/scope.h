// What was checked, and what was not.
#pragma once

#include "analyzer/result/finding.h"

// Each is its own exit status but the last, which has 0: nothing new was found, and that is no proof.
enum sp_verdict { SP_PROVED, SP_FAILED, SP_ERROR, SP_UNKNOWN, SP_PASSED, SP_N_VERDICTS };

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
    size_t index; // among all that were asked for
};

// An operation that was held to the rule book alone, since a backend's own code for it was not decided.
struct sp_untraced {
    const char *op, *backend;
    struct sp_remark reason;
    struct sp_place place; // in the backend
};

// One architecture.
struct sp_subject {
    const char * name;
    enum sp_verdict verdict;
    struct sp_remark undecided; // the first reason
    size_t n_regions;
    bool builds_graph;
    bool is_split; // other shards have the rest of its settings
};

// A later one outranks an earlier.
enum sp_standing { SP_CALL_UNREACHED, SP_CALL_PROVED, SP_CALL_UNDECIDED, SP_CALL_FAILED, SP_N_STANDINGS };

struct sp_call_site {
    struct sp_place place;
    enum sp_standing standing;
};

struct sp_call_sites SP_LIST(struct sp_call_site);

struct sp_refusals SP_LIST(struct sp_refusal);
struct sp_subjects SP_LIST(struct sp_subject);
struct sp_untraced_list SP_LIST(struct sp_untraced);

struct sp_kernel_scope {
    struct sp_strings backends, unchecked_backends;
    struct sp_strings operations;  // that the graphs have
    struct sp_strings fallbacks;   // those that a backend left to the CPU somewhere
    struct sp_remarks declined;    // why
    struct sp_strings no_contract; // functions of a prebuilt ggml
    struct sp_strings traced;      // the backends whose own code was run
    struct sp_untraced_list untraced;
};

struct sp_call_scope {
    bool is_wanted;
    struct sp_call_sites reached; // by the traces
    struct sp_call_sites all;     // every graph-building call in the source, in order; `function` is the callee
};

struct sp_scope {
    struct SP_LIST(struct sp_checked_setting) settings;
    struct sp_subjects subjects;
    struct sp_refusals refusals;
    struct sp_strings parameters; // that were given ranges, and that some part must ask for
    struct sp_strings resolved;   // what a command line was taken to mean
    struct sp_strings left;       // the architectures that --changed left to CI
    struct sp_remarks assumptions, limits;
    struct sp_kernel_scope kernels;
    struct sp_call_scope calls;
    struct sp_strings files; // that lint read
    size_t n_graphs;         // of captures
};

// Alike ones are counted together, and so are all past the first few.
void sp_refusals_add(struct sp_refusals * refusals, struct sp_refusal refusal);
// Unless it has that operation on that backend.
void sp_untraced_add(struct sp_untraced_list * list, struct sp_untraced untraced);
void sp_scope_merge(struct sp_scope * whole, const struct sp_scope * part);
