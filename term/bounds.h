// Interval arithmetic on one node of a term.
#pragma once

#include "term/term.h"

// Of a node that is no sum, from those of its operands. A parameter has none here.
struct sp_interval sp_atom_bounds(const struct sp_node * node, const struct sp_interval operands[3]);
