// Obligations for allocations whose size depends on a parameter: each access must lie inside, at every point.
#pragma once

#include "tracer/tracer.h"
#include "tracer/zone.h"

void sp_bounds_init(void);
// Around a call that allocates `size` bytes, whose term is not 0. `address` is 0 if it failed.
void sp_bounds_expect(sp_term size);
void sp_bounds_adopt(uintptr_t address, sp_term term, uint64_t size);

// Of an address in the zone, whose shadow is `where`. Ends the run if the access is out of bounds at this point.
void sp_bounds_require(uintptr_t address, sp_term where, uint64_t size);
// The same where the size has a term too, and nothing is concretized. Any other address passes.
void sp_bounds_require_span(uintptr_t address, sp_term where, uint64_t size, sp_term length);
__attribute__((noreturn)) void sp_bounds_fault(void);

static inline void sp_bounds_read(uintptr_t address, sp_term where, uint64_t size) {
    if (sp_zone_has(address)) {
        sp_bounds_require(address, where, size);
    }
}

static inline void sp_bounds_write(uintptr_t address, sp_term where, uint64_t size) {
    sp_bounds_read(address, where, size);
    if (size && sp_is_tracers_variable(address, size)) {
        sp_bounds_fault();
    }
}
