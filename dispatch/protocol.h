// What the analyzer and dispatch/kind.c agree on.
#pragma once

enum { SP_MAX_VARIABLES = 16 };
enum { SP_EXIT_DECLINED = 1 }; // supports_op says no

#define SP_VARIABLE_NAME(index) ((char) ('a' + (index)))
