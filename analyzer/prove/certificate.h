// An exploration as SMT-LIB, for another solver to confirm that the regions leave no point out.
#pragma once

#include "analyzer/prove/explore.h"

#define SP_CERTIFICATE_START "; shapeproof certificate"

// Appends to the task's file.
bool sp_certificate_write(const struct sp_exploration * exploration, const struct sp_task * task,
                          struct sp_error * error);
