// The state of the checks in one process.
#pragma once

#include "rules/rule.h"
#include "runtime/settings/tally.h"

#include <ggml-backend.h>

#include <pthread.h>

struct sp_session {
    struct sp_target asked; // by the environment; the CPU's unless that names another backend
    bool keep_going, is_harness;
    const char * capture_path; // may be NULL
    struct sp_tally * tally;
    pthread_mutex_t lock; // for reports, captures and new rows of the tally
};

// Where nodes are computed.
struct sp_device {
    ggml_backend_t backend; // NULL for the CPU without a backend
    const char * name;
    struct sp_target target;
    struct sp_tally_row * row;
    uint64_t n_nodes; // not yet in the row
};

// The first call reads the environment. It ends the program if that is wrong, or if ggml's structs are not known.
struct sp_session * sp_session(void);
struct sp_device sp_device_of(ggml_backend_t backend);
// Sets up the tally alone, for a program that may never get as far as a graph.
void sp_session_expect_graphs(void);
__attribute__((noreturn, format(printf, 1, 2))) void sp_session_refuse(const char * format, ...);
