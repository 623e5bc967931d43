// How a natively built harness is told its point, and how it answers.
#pragma once

#define SP_POINT_VARIABLE "SHAPEPROOF_POINT"
// An entry of a point, or of a request, for the nodes on which a backend's source overrules the rule book's answer to
// sp_backend_takes. Each has a '+' if it is taken or else a '-', and then a topic: "[OP:type:type]".
#define SP_PLACEMENTS "sp_placed"
// A broken rule prints this, its id and "]" on standard error.
#define SP_VIOLATION_PREFIX "shapeproof: broken rule ["
// A run that ends badly prints this last, if it had just been refused memory.
#define SP_LACKS_MEMORY "shapeproof: this machine has too little memory\n"
// The size of the allocations that get a guard, a space, and the size of the guard.
#define SP_OVERRUN_VARIABLE "SHAPEPROOF_OVERRUN"
// Whose witness is to be confirmed or captured.
#define SP_WANTED_RULE_VARIABLE "SHAPEPROOF_WANTED_RULE"
// The words of a node at which a trace of a backend broke that rule, with spaces between.
#define SP_WANTED_NODE_VARIABLE "SHAPEPROOF_WANTED_NODE"

enum { SP_EXIT_NOT_WRITTEN = 119 };
