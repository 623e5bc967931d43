// What the iterations that a summarised loop did not run would take from ggml's memory pools.
#pragma once

#include <ggml.h>

// Before a call of ggml that returns a pointer. A contract tells whether its first argument is a context.
void sp_unseen_begin_call(void * first_argument, bool is_context);
// After it: narrows the region to the points at which all the iterations fit in that pool.
void sp_unseen_end_call(void);
// The program asks how full a pool is.
void sp_unseen_concretize(const void * context);
void sp_unseen_forget(const void * context);
