// Compiles and instruments units, on all cores and through the cache.
#pragma once

#include "analyzer/instrument/instrument.h"
#include "analyzer/source/digest.h"
#include "analyzer/source/unit.h"

enum sp_treatment {
    SP_TREATMENT_TRACED,
    SP_TREATMENT_NATIVE,
    SP_TREATMENT_OPTIMISED, // for the tracer, which includes nothing of the user's
};

// Units that are compiled as one if they can be.
struct sp_job {
    struct sp_units units;
    enum sp_treatment treatment;
    struct sp_strings objects;         // the result
    struct sp_strings inputs, lookups; // as in a struct sp_compilation
    bool has_unseen_inputs;
    const char * compile_error; // of a unit for which its stand-in was taken
};

struct sp_jobs SP_LIST(struct sp_job);

struct sp_build_setup {
    const char * cache;
    const struct sp_assumptions * assumptions;
    const struct sp_cuts * cuts;
    struct sp_key instrumenter, support; // of shapeproof's own sources

    bool only_lists; // the inputs, and compiles nothing
    bool verifies;   // the objects that are in the cache
};

void sp_jobs_add(struct sp_jobs * jobs, struct sp_unit unit, enum sp_treatment treatment);
bool sp_objects_make(const struct sp_build_setup * setup, struct sp_jobs * jobs, struct sp_error * error);
