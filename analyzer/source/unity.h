// The files that CMake and Meson generate to compile several sources as one.
#pragma once

#include "analyzer/source/unit.h"

// The sources that a unit includes, if it is such a file.
struct sp_strings sp_unity_members(const struct sp_unit * unit);
// The text of the units' unity file, with no comments and no other member.
char * sp_unity_text(const struct sp_units * units);
