// What the gate makes of the evidence, ready to be printed.
#pragma once

#include "analyzer/result/evidence.h"

struct sp_warning {
    struct sp_remark message;
    struct sp_place place;
};

struct sp_warnings SP_LIST(struct sp_warning);

struct sp_shard {
    int index, count;      // from 1; both 0 for a whole check
    const char * question; // a key that shards share if they belong together
};

#define SP_OPERATIONS_TITLE "operations" // of --ops
#define SP_OPERATION "op"                // its subject

#define SP_PROJECTORS_TITLE "mtmd" // of --projector and --mmproj
#define SP_PROJECTOR "projector"

// Which check it is.
struct sp_title {
    const char * root; // paths under it are shown without it
    const char * name; // of the profile, the path of the harness, "operations", "captures" or "lint"
    bool is_partial;   // so it is no proof, whatever it finds
    struct sp_shard shard;
};

struct sp_result {
    enum sp_verdict verdict;
    const char * error;
    struct sp_title title;
    struct sp_findings findings, accepted;
    struct sp_undecided_parts undecided, accepted_undecided;
    struct sp_warnings warnings;
    struct sp_scope scope;
    struct sp_stats stats;
    json_t * maps;
    const char * baseline_written; // its path, or NULL
};

// The choice whose labels have verdicts of their own. A set of points calls it SP_SUBJECT in any case.
const char * sp_subject_name(struct sp_title title);
// Sets aside what is marked as accepted, and gives the verdicts.
struct sp_result sp_result_of(struct sp_title title, const struct sp_evidence * evidence);
struct sp_evidence sp_evidence_of(const struct sp_result * result);
