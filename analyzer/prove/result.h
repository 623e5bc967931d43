// What a check found, ready to be printed.
#pragma once

#include "analyzer/trace/places.h"

#include <jansson.h>

// Each is its own exit status but the last, which has 0: nothing new was found, and that is no proof.
enum sp_verdict { SP_PROVED, SP_FAILED, SP_ERROR, SP_UNKNOWN, SP_PASSED, SP_N_VERDICTS };

#define SP_AND_ELSEWHERE ", and at other points"

enum sp_acceptance { SP_NOT_ACCEPTED, SP_IN_BASELINE, SP_SUPPRESSED };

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

struct sp_shown_tensors SP_LIST(struct sp_shown_tensor);

// The failing node with its operands, or the call of ggml that aborts. Empty for a fault outside ggml.
struct sp_scene {
    const char * call; // as C; NULL for a node
    int32_t op_params[SP_OP_PARAMS];
    struct sp_shown_tensors tensors; // a view comes after its parent
};

struct sp_finding {
    const char *rule, *message, *condition;
    enum sp_effect effect;
    struct sp_place place;
    struct sp_places trace, rounded_at;
    struct sp_assignment witness;
    struct sp_assignment works; // changes to the witness with which it was seen to pass; may be empty
    struct sp_shown_tensors tensors;
    bool aborts;                // so nothing after it was checked
    struct sp_strings subjects; // that have it
    const char *command,
        *working_command; // the program's own command lines for the witness and for `works`; may be NULL
    struct sp_scene scene;
    json_t * points;     // at which it happens (points.h); may be NULL
    bool is_sketch;      // it was neither replayed nor described, since nobody will read it
    const char * source; // its line, without white space
    int ordinal;         // among the lines of its function that have that text
    const char * fingerprint;
    enum sp_acceptance acceptance;
    const char * remark; // why it is suppressed, or how it has outgrown the baseline; may be NULL
};

struct sp_findings SP_LIST(struct sp_finding);

struct sp_undecided {
    const char *part, *reason;
    const char * hint; // may be NULL
    struct sp_place place;
    json_t * points; // may be NULL
    bool timed_out, is_in_baseline;
};

struct sp_undecided_parts SP_LIST(struct sp_undecided);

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
    bool is_split; // other shards have the rest of its settings
};

// A later one outranks an earlier.
enum sp_standing { SP_CALL_UNREACHED, SP_CALL_PROVED, SP_CALL_UNDECIDED, SP_CALL_FAILED, SP_N_STANDINGS };

struct sp_call_site {
    struct sp_place place;
    enum sp_standing standing;
};

struct sp_call_sites SP_LIST(struct sp_call_site);

struct sp_warning {
    const char * message;
    struct sp_place place;
};

struct sp_shard {
    int index, count;      // from 1; both 0 for a whole check
    const char * question; // a key that shards share if they belong together
};

struct sp_result {
    enum sp_verdict verdict;
    const char * error;
    const char * root; // paths under it are shown without it
    const char * name; // of the profile, the path of the harness, "captures" or "lint"
    struct sp_findings findings, accepted;
    struct sp_undecided_parts undecided, accepted_undecided;
    struct SP_LIST(struct sp_warning) warnings;
    bool is_partial; // so it is no proof, whatever it finds
    struct sp_shard shard;
    struct sp_strings parameters; // that were given ranges, and that some part must ask for
    struct sp_strings left;       // the architectures that --changed left to CI
    size_t n_parts, n_reused;
    struct sp_strings files;       // that lint read
    const char * baseline_written; // its path, or NULL
    json_t * maps;                 // see maps.h; may be NULL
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
    size_t n_runs, n_regions, n_solver_calls, n_audited;
    double build_seconds, cover_seconds;
};
