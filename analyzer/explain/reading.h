// Reads the tensors of one record, with their formulas and the program's names for their sizes.
#pragma once

#include "analyzer/explain/names.h"
#include "analyzer/result/finding.h"

struct sp_reading {
    struct sp_space * space;
    struct sp_symbolizer * symbolizer;
    const struct sp_record * record;
    struct sp_import import;
    struct sp_names names;
    struct sp_place call; // that aborts, and whose result was therefore never made; may be empty
};

void sp_reading_open(struct sp_reading * reading, struct sp_space * space, struct sp_symbolizer * symbolizer,
                     const struct sp_record * record);
void sp_reading_close(struct sp_reading * reading);

const char * sp_reading_text(const struct sp_reading * reading, sp_text text);
struct sp_shown_tensors sp_reading_tensors(struct sp_reading * reading, const struct sp_recorded_tensor * tensors,
                                           size_t count);
