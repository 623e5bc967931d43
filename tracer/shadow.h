// A shadow for each byte of memory: 0, or a term and which of its bytes this is.
#pragma once

#include "tracer/tracer.h"

enum { SP_BYTE_BITS = 3 };

typedef uint32_t sp_shadow_byte;

// A byte for each eight of memory, which is 0 if none of them has a shadow.
enum { SP_GRAIN_BITS = 3, SP_ADDRESS_BITS = 47 };
extern uint8_t * sp_shadow_grains;

static inline uint8_t * sp_grain_of(uintptr_t address) {
    return &sp_shadow_grains[address % (1ULL << SP_ADDRESS_BITS) >> SP_GRAIN_BITS];
}

// The quick answer for nearly every load and store. False may also mean that it takes sp_shadow_any to tell.
static inline bool sp_shadow_is_plain_word(uintptr_t address, size_t size) {
    return size - 1 < 1 << SP_GRAIN_BITS && !(*sp_grain_of(address) | *sp_grain_of(address + size - 1));
}

// The same for a small struct.
static inline bool sp_shadow_is_plain_block(uintptr_t address, size_t size) {
    enum { MAX_BLOCK = 64 };
    uint8_t any = size - 1 >= MAX_BLOCK;
    for (const uint8_t *grain = sp_grain_of(address), *last = sp_grain_of(address + size - 1); !any && grain <= last;
         grain++) {
        any = *grain;
    }
    return !any;
}

void sp_shadow_init(void);
bool sp_shadow_any(uintptr_t address, size_t size);
sp_shadow_byte sp_shadow_get(uintptr_t address);
void sp_shadow_set(uintptr_t address, size_t size, sp_term term); // each byte is byte 0 of the term
void sp_shadow_set_word(uintptr_t address, size_t size, sp_term term);
void sp_shadow_copy(uintptr_t to, uintptr_t from, size_t size);
void sp_shadow_each(uintptr_t address, size_t size, void (*visit)(sp_shadow_byte * byte, void * context),
                    void * context);

bool sp_shadow_is_stack(uintptr_t address);
// What lies below a new frame is dead, and calls may write there unseen.
void sp_shadow_clear_stack_below(uintptr_t frame);
