// A broken rule at one line, with what shows it.
#pragma once

#include "analyzer/result/remark.h"
#include "rules/rule.h"

#include <jansson.h>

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
    const char * words;              // of the node, if a trace of a backend found the fault; else NULL
};

// Where a finding happens. Each text may be NULL.
struct sp_extent {
    const char * formula;          // over the parameters
    const char *variant, *subject; // if the formula speaks of only one of the check's
    size_t setting;                // likewise, from 1
    bool has_more;                 // it happens at other points too
    size_t graph, node;            // of a capture; the first is from 1
};

struct sp_finding {
    const char *rule, *message;
    struct sp_extent extent;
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
    const char * backend; // the name of the one in whose kernels or host code it lies; may be NULL
    enum sp_acceptance acceptance;
    struct sp_remark remark; // why it is suppressed, or how it has outgrown the baseline
};

struct sp_findings SP_LIST(struct sp_finding);

bool sp_findings_name(const struct sp_findings * findings, const char * subject);
