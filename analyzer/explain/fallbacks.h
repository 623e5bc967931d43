// Why a backend leaves a node to the CPU, and which setting avoids that.
#pragma once

#include "analyzer/prove/explore.h"

struct sp_remarks sp_fallbacks_explain(const struct sp_exploration * exploration, const struct sp_task * task,
                                       const struct sp_program * program);
