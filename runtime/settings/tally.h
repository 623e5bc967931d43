// What the watched processes have done, in memory that they share with `shapeproof run`.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SP_TALLY_VARIABLE "SHAPEPROOF_TALLY"
#define SP_KEEP_GOING_VARIABLE "SHAPEPROOF_KEEP_GOING"
#define SP_CAPTURE_VARIABLE "SHAPEPROOF_CAPTURE"
#define SP_RULES_VARIABLE "SHAPEPROOF_RULES" // a shared library with sp_project_rules
#define SP_SYMBOLIZER_VARIABLE "SHAPEPROOF_SYMBOLIZER"

enum { SP_MAX_TALLY_ROWS = 1024, SP_TALLY_NAME = 32, SP_TALLY_PATH = 64 };

// One backend in one process.
struct sp_tally_row {
    int process;
    char program[SP_TALLY_NAME], backend[SP_TALLY_NAME];
    bool has_rules;
    _Atomic uint64_t nodes;
};

struct sp_tally {
    _Atomic uint64_t graphs, violations, refusals;
    _Atomic bool replaces_capture; // until the first graph is written
    _Atomic uint32_t n_rows;       // past the limit, the last row takes the rest
    struct sp_tally_row rows[SP_MAX_TALLY_ROWS];
};

// Either returns NULL on failure. Other processes can join by `path` for as long as this one lives.
struct sp_tally * sp_tally_create(char path[SP_TALLY_PATH]);
struct sp_tally * sp_tally_join(const char * path); // may be NULL
// To standard error. `status` is the program's wait status.
void sp_tally_print(const struct sp_tally * tally, int status);
