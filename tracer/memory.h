// What reads and writes do to the shadow.
#pragma once

#include "tracer/tracer.h"

// The bytes now hold values that depend on no parameter, unless assumed code wrote them.
void sp_memory_overwrite(uintptr_t address, size_t size);
// The bytes were freed or newly allocated.
void sp_memory_forget(uintptr_t address, size_t size);
void sp_memory_concretize(uintptr_t address, size_t size, const char * reason);
// Concretizes what decides a memcmp: nothing that is the same at every point, or behind the first difference.
void sp_memory_compare(uintptr_t a, uintptr_t b, size_t size, const char * reason);
