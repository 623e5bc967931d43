// Keeps the result of a part, for as long as the question, the functions that its runs entered, and the files and
// variables that they read are unchanged.
#pragma once

#include "analyzer/plan/plan.h"

struct sp_reuse {
    const struct sp_plan * plan; // NULL if nothing is to be reused
    struct sp_ledger ledger;
};

bool sp_reuse_open(struct sp_reuse * reuse, const struct sp_plan * plan, const struct sp_program * program,
                   struct sp_error * error);
// False unless each of its findings is accepted: a new one is described afresh.
bool sp_reuse_load(struct sp_reuse * reuse, const struct sp_task * task, struct sp_gate * gate,
                   struct sp_evidence * evidence);
// Nothing is kept of a part that is not fully decided.
void sp_reuse_store(struct sp_reuse * reuse, const struct sp_task * task, const struct sp_evidence * evidence);
