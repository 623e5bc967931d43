// Asks a traced program for the record of one point.
#pragma once

#include "analyzer/run/child.h"
#include "tracer/abi/protocol.h"

// One parameter of a request; each text but the name may be NULL.
struct sp_parameter_request {
    const char *name, *range, *usual, *value;
};

struct sp_parameter_requests SP_LIST(struct sp_parameter_request);

struct sp_runner {
    const struct sp_program * program;
    struct sp_child child;
    int control, shared;
    struct sp_record * record;
    int status;        // of a run whose outcome is SP_OUTCOME_LOST
    bool wants_graph;  // see SP_SCENES_OF_GRAPH; set before the first run
    bool wants_scenes; // of every node, which is slow; set before the first run
};

// Runners that outlive an exploration, for a program that calls sp_trace_input.
struct sp_spare_runners SP_LIST(struct sp_runner *);

bool sp_runner_open(struct sp_runner * runner, const struct sp_program * program, struct sp_error * error);
// Fills runner->record, which holds until the next call.
bool sp_runner_trace(struct sp_runner * runner, const struct sp_parameter_requests * parameters, double seconds,
                     struct sp_error * error);
// Of a run whose outcome is SP_OUTCOME_CRASHED.
const char * sp_runner_describe_crash(const struct sp_runner * runner);
void sp_runner_close(struct sp_runner * runner);
// Whether it has a note that is this text, or that starts with it and a tab.
bool sp_record_has_note(const struct sp_record * record, enum sp_note_kind kind, const char * start);
