#include "tracer/shadow.h"

#include <string.h>
#include <sys/resource.h>

enum { PAGE_BITS = 12, PAGE = 1 << PAGE_BITS, TABLE_BITS = 20, DIRECTORY_BITS = 15, MAX_PAGES = 1 << 20 };

uint8_t * sp_shadow_grains;

static sp_shadow_byte ** directory[1 << DIRECTORY_BITS];
static sp_shadow_byte * unused_pages;
static size_t n_pages;
static uintptr_t stack_bottom, stack_top, lowest_on_stack = UINTPTR_MAX;

void sp_shadow_init(void) {
    const rlim_t most = 1 << 27; // the kernel leaves at least this much between the stack and other mappings
    struct rlimit limit = {0};
    sp_shadow_grains = sp_reserve(1ULL << (SP_ADDRESS_BITS - SP_GRAIN_BITS), 1);
    getrlimit(RLIMIT_STACK, &limit);
    stack_top = (uintptr_t) __builtin_frame_address(0) + PAGE;
    stack_bottom = stack_top - (limit.rlim_cur < most ? limit.rlim_cur : most);
}

static inline sp_shadow_byte *** table_of(uintptr_t address) {
    return &directory[(address >> (PAGE_BITS + TABLE_BITS)) % (1 << DIRECTORY_BITS)];
}

static inline sp_shadow_byte * find(uintptr_t address) {
    sp_shadow_byte ** table = *table_of(address);
    sp_shadow_byte * page = table ? table[(address >> PAGE_BITS) % (1 << TABLE_BITS)] : NULL;
    return page ? page + address % PAGE : NULL;
}

static sp_shadow_byte * find_or_make(uintptr_t address) {
    sp_shadow_byte * byte = find(address);
    if (!byte) {
        sp_shadow_byte *** table = table_of(address);
        if (!*table) {
            *table = (sp_shadow_byte **) sp_reserve(1 << TABLE_BITS, sizeof **table);
        }
        if (n_pages++ % MAX_PAGES == 0) {
            unused_pages = sp_reserve(MAX_PAGES, PAGE * sizeof *unused_pages);
        }
        (*table)[(address >> PAGE_BITS) % (1 << TABLE_BITS)] = unused_pages;
        byte = unused_pages + address % PAGE;
        unused_pages += PAGE;
    }
    if (address < lowest_on_stack && sp_shadow_is_stack(address)) {
        lowest_on_stack = address;
    }
    return byte;
}

static inline size_t part_in_page(uintptr_t address, size_t size) {
    return size < PAGE - address % PAGE ? size : PAGE - address % PAGE;
}

// After a change to the shadows of some bytes in one page.
static void review_grains(uintptr_t address, size_t size) {
    enum { GRAIN = 1 << SP_GRAIN_BITS };
    const sp_shadow_byte * bytes = find(address - address % GRAIN);
    for (uint8_t * grain = sp_grain_of(address); grain <= sp_grain_of(address + size - 1); grain++, bytes += GRAIN) {
        sp_shadow_byte all = 0;
        for (size_t i = 0; i < GRAIN; i++) {
            all |= bytes[i];
        }
        *grain = all != 0;
    }
}

// Of some bytes in one page.
static bool has_grain(uintptr_t address, size_t size) {
    uint8_t all = 0;
    for (const uint8_t *grain = sp_grain_of(address), *last = sp_grain_of(address + size - 1); grain <= last; grain++) {
        all |= *grain;
    }
    return all;
}

static inline sp_shadow_byte * find_if_any(uintptr_t address, size_t size) {
    sp_shadow_byte * bytes = find(address);
    return bytes && has_grain(address, size) ? bytes : NULL;
}

bool sp_shadow_any(uintptr_t address, size_t size) {
    for (size_t part; size; address += part, size -= part) {
        part = part_in_page(address, size);
        const sp_shadow_byte * bytes = find_if_any(address, part);
        sp_shadow_byte all = 0;
        for (size_t i = 0; bytes && i < part; i++) {
            all |= bytes[i];
        }
        if (all) {
            return true;
        }
    }
    return false;
}

sp_shadow_byte sp_shadow_get(uintptr_t address) {
    const sp_shadow_byte * byte = find(address);
    return byte ? *byte : 0;
}

void sp_shadow_set(uintptr_t address, size_t size, sp_term term) {
    for (size_t part; size; address += part, size -= part) {
        part = part_in_page(address, size);
        sp_shadow_byte * bytes = term ? find_or_make(address) : find_if_any(address, part);
        for (size_t i = 0; bytes && i < part; i++) {
            bytes[i] = term << SP_BYTE_BITS;
        }
        if (term) {
            memset(sp_grain_of(address), true, (size_t) (sp_grain_of(address + part - 1) - sp_grain_of(address)) + 1);
        } else if (bytes) {
            review_grains(address, part);
        }
    }
}

void sp_shadow_set_word(uintptr_t address, size_t size, sp_term term) {
    if (!term || (sp_is_opaque(term) && !sp_float_size(term))) {
        sp_shadow_set(address, size, term);
        return;
    }
    sp_shadow_byte * byte = NULL;
    for (uint32_t i = 0; i < size; i++) {
        byte = byte && (address + i) % PAGE ? byte + 1 : find_or_make(address + i);
        *byte = term << SP_BYTE_BITS | i;
        *sp_grain_of(address + i) = true;
    }
}

void sp_shadow_copy(uintptr_t to, uintptr_t from, size_t size) {
    if (!sp_shadow_any(from, size)) {
        sp_shadow_set(to, size, 0);
    } else if (part_in_page(to, size) == size && part_in_page(from, size) == size) {
        memmove(find_or_make(to), find(from), size * sizeof(sp_shadow_byte));
        review_grains(to, size);
    } else if (to < from) {
        size_t half = size / 2;
        sp_shadow_copy(to, from, half);
        sp_shadow_copy(to + half, from + half, size - half);
    } else {
        size_t half = size / 2;
        sp_shadow_copy(to + half, from + half, size - half);
        sp_shadow_copy(to, from, half);
    }
}

void sp_shadow_each(uintptr_t address, size_t size, void (*visit)(sp_shadow_byte * byte, void * context),
                    void * context) {
    for (size_t part; size; address += part, size -= part) {
        part = part_in_page(address, size);
        sp_shadow_byte * bytes = find_if_any(address, part);
        for (size_t i = 0; bytes && i < part; i++) {
            if (bytes[i]) {
                visit(&bytes[i], context);
            }
        }
    }
}

bool sp_shadow_is_stack(uintptr_t address) {
    return address >= stack_bottom && address < stack_top;
}

void sp_shadow_clear_stack_below(uintptr_t frame) {
    if (lowest_on_stack < frame && sp_shadow_is_stack(frame)) {
        sp_shadow_set(lowest_on_stack, frame - lowest_on_stack, 0);
        lowest_on_stack = frame;
    }
}
