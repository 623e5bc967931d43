// What some runs of a traced program depended on, besides their parameters.
#pragma once

#include "analyzer/build/program.h"
#include "analyzer/source/observer.h"
#include "base/map.h"
#include "tracer/abi/protocol.h"

struct sp_dependencies {
    uint8_t * marks;         // SP_MAX_MARKS of them, or NULL before the first run
    struct sp_strings reads; // each a kind of input and its name
    bool is_incomplete;
};

struct sp_function_names SP_LIST(uint64_t);

// The code of a linked program; see tracer/abi/ledger.h.
struct sp_ledger {
    struct SP_LIST(struct sp_definition) definitions;
    bool reads_environment; // as a whole, and not by getenv
    struct sp_map by_name;  // the first of each
};

void sp_dependencies_add(struct sp_dependencies * dependencies, const struct sp_inputs * inputs);
void sp_dependencies_add_lookups(struct sp_dependencies * dependencies, const struct sp_program * program,
                                 const struct sp_lookups * lookups);
bool sp_ledger_read(const struct sp_program * program, struct sp_ledger * ledger, struct sp_error * error);
struct sp_function_names sp_ledger_reached(const struct sp_ledger * ledger,
                                           const struct sp_dependencies * dependencies);
// Of the functions, of the data that they can refer to, and of what runs at the start.
struct sp_key sp_ledger_key(struct sp_ledger * ledger, const struct sp_function_names * functions);
