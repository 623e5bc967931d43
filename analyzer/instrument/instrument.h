// Turns one unit's bitcode into an object file, with or without shadows.
#pragma once

#include "analyzer/instrument/assumption.h"
#include "analyzer/instrument/cut.h"

struct sp_instrumentation {
    bool traced;     // else the object is native, for replaying witnesses
    bool calls_ggml; // the unit is a user of ggml, not a part of it or of shapeproof
    bool is_ggml;
    bool is_kernel; // of the CPU, in a program that traces it up to its data
    const struct sp_assumptions * assumptions;
    const struct sp_cuts * cuts; // may be NULL
};

// Safe to call from several threads.
bool sp_instrument(const char * bitcode_path, const struct sp_instrumentation * options, const char * object_path,
                   struct sp_error * error);
