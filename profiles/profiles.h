// The profiles that are built in.
#pragma once

#include "analyzer/plan/profile.h"

// Up to an empty row. Any harness that borrows the first one's names gets witnesses near its numbers.
extern const struct sp_profile sp_profiles[];
