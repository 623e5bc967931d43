// A heap whose blocks each have a stretch of unmapped addresses after them, so that an address past the end of a block
// still tells which block was meant. It stands in front of malloc and its kin.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SP_GUARDED_HEAP_BYTES (1ULL << 44)
enum { SP_MAX_GUARDED_BLOCKS = 1 << 18 };

struct sp_guarded_block {
    uintptr_t start;
    size_t size;
    uintptr_t end_of_guard;
};

// `space` is SP_GUARDED_HEAP_BYTES of unmapped addresses, and `blocks` has room for the most that there can be.
void sp_guarded_open(void * space, struct sp_guarded_block * blocks);
// The block to which an address belongs, or whose guard it lies in; else NULL.
const struct sp_guarded_block * sp_guarded_find(uintptr_t address);

// In the order of allocation, from 0.
size_t sp_guarded_number(const struct sp_guarded_block * block);

struct sp_guard {
    size_t bytes;     // 0 for a block of the C library's
    size_t alignment; // unless the program asks for more
};

// Defined by the host. If the heap is full, the C library serves after all.
struct sp_guard sp_host_guard(size_t size);
