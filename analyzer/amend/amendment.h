// Adds to the record of a run, in the record's own numbering of terms and texts.
#pragma once

#include "analyzer/solve/space.h"

struct sp_amendment {
    struct sp_record * record;
    const struct sp_space * space;
    const struct sp_import * import; // of the record into that space
    struct sp_map exported;
    bool is_full; // so something was left out
};

sp_text sp_amend_text(struct sp_amendment * amendment, const char * text);
// As the record has it.
struct sp_literal sp_amend_literal(struct sp_amendment * amendment, struct sp_literal literal);
// The literal holds at the record's point, and now bounds its region. Returns it as the record has it.
struct sp_literal sp_amend_step(struct sp_amendment * amendment, struct sp_literal literal,
                                const struct sp_stack * stack);
void sp_amend_note(struct sp_amendment * amendment, enum sp_note_kind kind, const char * text);
// An empty one, or NULL.
struct sp_recorded_violation * sp_amend_violation(struct sp_amendment * amendment);
// A record that is not whole leaves its points undecided.
void sp_amendment_close(struct sp_amendment * amendment);
