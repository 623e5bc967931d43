// The addresses that the tracer owns. Its records lie far from the program's memory, where a wild write faults as it
// would in a native run, and so does the heap for allocations whose size depends on a parameter.
#pragma once

#include "tracer/abi/protocol.h"

extern uintptr_t sp_zone;
extern char sp_tracer_bss_start[] __asm__("__start_sp_tracer_bss");
extern char sp_tracer_bss_end[] __asm__("__stop_sp_tracer_bss");

static inline bool sp_zone_has(uintptr_t address) {
    return address - sp_zone < SP_ZONE_BYTES;
}

static inline bool sp_is_tracers_variable(uintptr_t address, size_t size) {
    return address < (uintptr_t) sp_tracer_bss_end && address + size > (uintptr_t) sp_tracer_bss_start;
}

// Returns the record that is shared with shapeproof.
struct sp_record * sp_zone_open(void);
