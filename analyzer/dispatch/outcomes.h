// Explores one kind of node, and cuts what it finds down to short conditions.
#pragma once

#include <jansson.h>

#include "analyzer/dispatch/summary.h"
#include "analyzer/prove/explore.h"

struct sp_outcomes {
    json_t * json; // a struct sp_summary, as it is stored
    bool is_final; // else another try may get further
};

struct sp_outcomes sp_outcomes_explore(struct sp_backend_program * backend, const char * kind, const char * title,
                                       double seconds);
