// Covers the ranges with regions: sets of points that take one path.
//
// A cell is a set of points that is not covered yet. Tracing one of its points gives constraints c1..cn. The cell is
// then the region where all hold, and for each i the smaller cell where c1..ci-1 hold and ci does not. When every cell
// has been traced or shown to be empty, the regions are a proof.
#pragma once

#include "analyzer/config/config.h"
#include "analyzer/prove/conflicts.h"
#include "analyzer/trace/dependencies.h"
#include "analyzer/trace/runner.h"
#include "base/map.h"

// The longest that one run of a harness may take.
#define SP_TRACE_SECONDS 20.0

#define SP_OUT_OF_TIME "the time ran out"

struct sp_finding;

struct sp_task {
    struct sp_settings settings; // each gives the ranges that replace the harness's own; at least one
    struct sp_bindings defaults;
    struct sp_bindings customary; // the numbers that people tend to use, for parameters with no default
    double timeout, timeout_each; // in all, and for each set of choices that the harness makes before it forks
    double * deadline;            // for all phases, which compiling puts off; may be NULL
    const char * subject;         // the choice whose labels get verdicts of their own; may be NULL
    bool has_known_names;         // of its parameters, though a run may ask for only some of them
    bool wants_calls;             // the places from which ggml was called
    const char * capture;         // for the graphs at the result's points; may be NULL
    const char * certificate;     // the file for the covering; may be NULL
    size_t n_audits;
    bool wants_points, wants_maps;
    bool is_part;                          // of a larger check, so it need not build a graph or ask for every parameter
    const struct sp_strings * labels;      // that the subject must have on every path; may be NULL
    struct sp_dependencies * dependencies; // gets those of the runs; may be NULL
    bool (*needs_description)(struct sp_finding * sketch, void * context); // may be NULL
    void * context;
};

// A conjunction, newest first, that shares its older part with others.
struct sp_constraint {
    struct sp_literal literal;
    const struct sp_constraint * older;
    bool assumed;
};

struct sp_region {
    size_t setting;
    const struct sp_constraint * constraints;
    struct sp_point point;
    enum sp_outcome outcome;
    bool reached_graph, has_faults;
    int status;
    const char * last_words; // of a refusal
    size_t group;
};

struct sp_occurrence {
    const struct sp_region * region;
    struct sp_literal cause; // the last condition tested; its term may be 0
};

// One rule broken, or one kind of crash, with one call stack.
struct sp_fault {
    const char * rule; // NULL for a crash that no rule explains
    int signal;
    struct sp_stack stack;
    struct SP_LIST(struct sp_occurrence) occurrences;
    const char * message; // at its first occurrence
    enum sp_effect effect;
};

// Points that stay undecided.
struct sp_gap {
    size_t setting;
    const struct sp_constraint * constraints;
    const char * reason;
    const char * pin; // if time ran out on a parameter that is followed one value at a time: why it is
    struct sp_stack stack;
    size_t group;
};

// A call of ggml that some point of a group reached.
struct sp_reached_call {
    uint32_t address;
    size_t group;
};

struct sp_covering {
    struct sp_space space;
    struct sp_conflicts conflicts;
    struct SP_LIST(const struct sp_region *) regions;
    struct SP_LIST(struct sp_fault) faults;
    struct SP_LIST(struct sp_gap) gaps;
    struct SP_LIST(struct sp_stack) assume_calls;
    struct sp_strings notes[SP_N_NOTE_KINDS];
    bool keeps_calls;
    struct SP_LIST(struct sp_reached_call) calls;
    struct sp_map known_calls;
    struct sp_map exported; // terms as JSON
    uint64_t assumptions_used;
    size_t n_runs, n_solver_calls;
};

bool sp_cover(const struct sp_program * program, const struct sp_task * task, struct sp_covering * covering,
              struct sp_error * error);

// For work after the covering: at most `most` seconds, and less if the task's deadline is nearer.
double sp_task_seconds(const struct sp_task * task, double most);
// The program with no tracing.
bool sp_task_build_native(const struct sp_task * task, const struct sp_recipe * recipe, struct sp_program * native,
                          struct sp_error * error);
// Oldest first. The caller frees the items.
struct sp_literals sp_constraints_list(const struct sp_constraint * constraints);
// Traces a point of a setting. Parameters that the point does not give take their usual values.
bool sp_trace_point(struct sp_runner * runner, const struct sp_space * space, const struct sp_task * task,
                    const struct sp_bindings * ranges, const struct sp_point * point, double seconds,
                    struct sp_error * error);
