// From a traced program to its findings, and to all that was not decided.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// `result` comes with its root. Its verdict is left to the gate.
bool sp_prove(const struct sp_program * program, const struct sp_task * task, struct sp_result * result,
              struct sp_error * error);
// Those of the task's subject, from one run. None if that run does not ask for it.
bool sp_subject_labels(const struct sp_program * program, const struct sp_task * task, struct sp_strings * labels,
                       struct sp_error * error);
