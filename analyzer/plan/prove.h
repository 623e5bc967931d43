// Takes one task through the stages: explore, judge, explain, audit and describe.
#pragma once

#include "analyzer/gate/gate.h"
#include "analyzer/prove/task.h"

// The gate is asked early, so that no time goes into explaining what it accepts.
struct sp_evidence sp_prove(const struct sp_program * program, const struct sp_task * task, struct sp_gate * gate,
                            struct sp_error * error);
