// A verdict for each label of one choice, such as each architecture.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/scope.h"

// The label of the task's subject at a point, or NULL.
const char * sp_subject_at(const struct sp_space * space, const struct sp_task * task, const struct sp_point * point);
// Among many subjects, a condition is sought for that of one point alone: the literal that says so, else none.
struct sp_literals sp_subject_focus(struct sp_exploration * exploration, const struct sp_task * task,
                                    const struct sp_point * point);
// All but their verdicts.
struct sp_subjects sp_subjects_describe(const struct sp_exploration * exploration, const struct sp_task * task);
