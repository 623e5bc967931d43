// Where in the traced program something happened.
#pragma once

#include "tracer/abi/hooks.h"
#include "tracer/abi/protocol.h"

extern const char sp_traced_start[] __asm__("__start_" SP_TRACED_SECTION);
extern const char sp_traced_end[] __asm__("__stop_" SP_TRACED_SECTION);

static inline bool sp_is_traced(const void * code) {
    return (const char *) code >= sp_traced_start && (const char *) code < sp_traced_end;
}

struct sp_stack sp_stack_here(void);
// The call that made this frame.
uint32_t sp_stack_caller_of(const void * frame);
// Slower, but passes through signal frames and libraries. `fault` is the one address that is no return address.
struct sp_stack sp_stack_unwind(uintptr_t fault);
