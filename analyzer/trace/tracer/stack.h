// Where in the traced program something happened.
#pragma once

#include "analyzer/trace/protocol.h"

bool sp_is_traced(const void * code);
struct sp_stack sp_stack_here(void);
// The call that made this frame.
uint32_t sp_stack_caller_of(const void * frame);
// Slower, but passes through signal frames and libraries. `fault` is the one address that is no return address.
struct sp_stack sp_stack_unwind(uintptr_t fault);
