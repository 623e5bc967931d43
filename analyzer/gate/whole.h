// What no part of a check could tell by itself.
#pragma once

#include "analyzer/result/evidence.h"

// False if parts found nothing because none built a graph, or if none asked for a parameter that was given.
bool sp_whole_check(const struct sp_evidence * evidence, struct sp_error * error);
// An architecture that built no graph becomes undecided.
void sp_whole_add_idle_subjects(struct sp_evidence * evidence);
