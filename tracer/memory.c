#include "tracer/memory.h"

#include "tracer/bounds.h"
#include "tracer/loop_summary.h"
#include "tracer/path.h"
#include "tracer/pause.h"
#include "tracer/shadow.h"
#include "tracer/word.h"

#include <string.h>

// A length past this is a bug that is about to crash, and walking its shadow would take hours.
static const uint64_t longest = 1ULL << 38;

static size_t clipped(uint64_t size) {
    return size < longest ? size : 0;
}

static void make_dependent(sp_shadow_byte * byte, void * context) {
    (void) context;
    *byte = SP_DEPENDENT << SP_BYTE_BITS;
}

static bool taints(void) {
    return sp_tracer.assumed.active && !sp_tracer.assumed.independent;
}

static void overwrite(uintptr_t address, size_t size) {
    if (sp_tracer.threaded || (!taints() && sp_shadow_is_plain_block(address, size))) {
        return;
    }
    if (!sp_tracer.assumed.active || (address < sp_tracer.assumed.frame && sp_shadow_is_stack(address))) {
        sp_shadow_set(address, clipped(size), 0);
    } else if (sp_tracer.assumed.independent) {
        sp_shadow_each(address, clipped(size), make_dependent, NULL); // a term never turns into a constant
    } else {
        sp_shadow_set(address, clipped(size), sp_tracer.assumed.source);
    }
}

void sp_memory_overwrite(uintptr_t address, size_t size) {
    sp_bounds_write(address, 0, size);
    sp_summary_note_write(address, clipped(size));
    overwrite(address, size);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type of sp_shadow_each's visitor
static void note_byte(sp_shadow_byte * byte, void * context) {
    (void) context;
    sp_pause_note_read(*byte >> SP_BYTE_BITS);
}

static void read_while_paused(const void * address, size_t size) {
    if (!sp_tracer.threaded && sp_tracer.assumed.source != SP_DEPENDENT) {
        sp_shadow_each((uintptr_t) address, clipped(size), note_byte, NULL);
    }
}

void sp_memory_forget(uintptr_t address, size_t size) {
    if (!sp_tracer.threaded) {
        sp_shadow_set(address, clipped(size), 0);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type of sp_shadow_each's visitor
static void concretize_byte(sp_shadow_byte * byte, void * reason) {
    sp_path_concretize(*byte >> SP_BYTE_BITS, reason);
}

void sp_memory_concretize(uintptr_t address, size_t size, const char * reason) {
    sp_bounds_read(address, 0, size);
    if (!sp_tracer.paused) {
        sp_shadow_each(address, clipped(size), concretize_byte, (void *) reason);
    }
}

void sp_memory_compare(uintptr_t a, uintptr_t b, size_t size, const char * reason) {
    sp_bounds_read(a, 0, size);
    sp_bounds_read(b, 0, size);
    bool differs = sp_tracer.paused || !(sp_shadow_any(a, clipped(size)) || sp_shadow_any(b, clipped(size)));
    for (size_t i = 0; i < size && !differs; i++) {
        sp_shadow_byte x = sp_shadow_get(a + i), y = sp_shadow_get(b + i);
        differs = ((const char *) a)[i] != ((const char *) b)[i];
        if (differs || x != y || sp_is_opaque(x >> SP_BYTE_BITS)) {
            sp_path_concretize(x >> SP_BYTE_BITS, reason);
            sp_path_concretize(y >> SP_BYTE_BITS, reason);
        }
    }
}

void sp_hook_concretize_memory(const void * address, uint64_t size) {
    sp_memory_concretize((uintptr_t) address, size,
                         "it is read by an atomic operation or passed as a variable argument");
}

static sp_term load_opaque(uintptr_t address, size_t size) {
    sp_term joined = 0, previous = 0;
    for (size_t i = 0; i < size; i++) {
        sp_term term = sp_shadow_get(address + i) >> SP_BYTE_BITS;
        joined = term && term != previous ? sp_hook_join(joined, term) : joined;
        previous = term;
    }
    return joined;
}

// 0 unless the bytes are all of one float, in their order.
static sp_term load_float(uintptr_t address, size_t size) {
    sp_shadow_byte first = sp_shadow_get(address);
    bool is_whole = first % (1 << SP_BYTE_BITS) == 0 && sp_float_size(first >> SP_BYTE_BITS) == size;
    for (size_t i = 1; i < size; i++) {
        is_whole &= sp_shadow_get(address + i) == first + i;
    }
    return is_whole ? first >> SP_BYTE_BITS : 0;
}

// A word may hold parts of several terms, as when a struct travels in a register. Returns 0 if it has no formula.
static sp_term assemble(uintptr_t address, unsigned size, uint64_t value) {
    struct sp_terms * terms = &sp_tracer.terms;
    sp_term word = sp_term_constant(terms, 0);
    for (unsigned at = 0, length; at < size; at += length) {
        sp_shadow_byte first = sp_shadow_get(address + at);
        unsigned byte = first % (1 << SP_BYTE_BITS);
        if (sp_is_opaque(first >> SP_BYTE_BITS)) {
            return 0;
        }
        length = 1;
        while (at + length < size && byte + length < sizeof value &&
               sp_shadow_get(address + at + length) == (first ? first + length : 0)) {
            length++;
        }
        sp_term part =
            first ? sp_word_shift_right(first >> SP_BYTE_BITS, 8 * byte) : sp_word_term(0, value >> 8 * at, 8 * length);
        if (at + length < size) {
            part = sp_word_fit(part, 8 * length, false);
        }
        word = at || length < size ? sp_term_combine(terms, word, (sp_int) 1 << 8 * at, part) : part;
    }
    return word;
}

// This and `store` are not inlined, so that the hooks' usual case saves no registers.
__attribute__((noinline)) static sp_term load(const void * address, sp_term where, uint64_t size, uint32_t access) {
    if (where) {
        sp_hook_concretize(sp_summary_in_second(where));
    }
    sp_bounds_read((uintptr_t) address, where, size);
    if (sp_tracer.paused) {
        read_while_paused(address, size);
        return 0;
    }
    if (!sp_shadow_any((uintptr_t) address, size)) {
        return 0;
    }
    uint64_t value = 0;
    sp_term word = access == SP_ACCESS_FLOAT ? load_float((uintptr_t) address, size) : 0;
    if (word) {
        return word;
    }
    if (access < SP_ACCESS_FLOAT) {
        memcpy(&value, address, size);
        word = assemble((uintptr_t) address, (unsigned) size, value);
        word = sp_tracer.is_iteration_for_all ? word : sp_summary_in_second(word);
    }
    if (sp_value_of(word) == SP_INFINITY) {
        return load_opaque((uintptr_t) address, size);
    }
    return sp_word_shadow(sp_word_term(word, value, 8 * (unsigned) size), 0, 0);
}

sp_term sp_hook_load(const void * address, sp_term where, uint64_t size, uint32_t access) {
    return !where && !sp_zone_has((uintptr_t) address) && sp_shadow_is_plain_word((uintptr_t) address, size)
               ? 0
               : load(address, where, size, access);
}

__attribute__((noinline)) static void store(void * address, sp_term where, uint64_t size, uint32_t access, sp_term term,
                                            uint64_t value) {
    if (where) {
        sp_hook_concretize(sp_summary_in_second(where));
    }
    sp_bounds_write((uintptr_t) address, where, size);
    if (sp_tracer.is_iteration_for_all && !(sp_tracer.terms.nodes[where].parameters & sp_tracer.index)) {
        sp_summary_note_write((uintptr_t) address, size);
    }
    // A settled pointer needs no term, and libstdc++ rewrites the links of its trees and lists unseen.
    if (!term || sp_tracer.paused || (access == SP_ACCESS_POINTER && sp_path_is_settled(term))) {
        overwrite((uintptr_t) address, size);
    } else {
        term = access == SP_ACCESS_POINTER ? sp_hook_exact(term, value) : term;
        bool keeps_formula = access == SP_ACCESS_FLOAT ? sp_float_size(term) == size : access != SP_ACCESS_OTHER;
        sp_shadow_set_word((uintptr_t) address, size, keeps_formula ? term : sp_hook_join(term, 0));
    }
}

void sp_hook_store(void * address, sp_term where, uint64_t size, uint32_t access, sp_term term, uint64_t value) {
    if (where | term | sp_tracer.is_iteration_for_all || taints() || sp_zone_has((uintptr_t) address) ||
        sp_is_tracers_variable((uintptr_t) address, size) || !sp_shadow_is_plain_word((uintptr_t) address, size)) {
        store(address, where, size, access, term, value);
    }
}

void sp_hook_copy(void * to, const void * from, uint64_t size) {
    sp_bounds_read((uintptr_t) from, 0, size);
    sp_bounds_write((uintptr_t) to, 0, size);
    sp_summary_note_write((uintptr_t) to, clipped(size));
    if (sp_tracer.paused) {
        read_while_paused(from, size);
        overwrite((uintptr_t) to, size);
    } else if (!sp_shadow_is_plain_block((uintptr_t) from, size) || !sp_shadow_is_plain_block((uintptr_t) to, size)) {
        sp_shadow_copy((uintptr_t) to, (uintptr_t) from, clipped(size));
    }
}

void sp_hook_fill(void * to, sp_term byte, uint64_t size) {
    sp_bounds_write((uintptr_t) to, 0, size);
    sp_summary_note_write((uintptr_t) to, clipped(size));
    if (!byte || sp_tracer.paused) {
        overwrite((uintptr_t) to, size);
    } else {
        sp_shadow_set((uintptr_t) to, clipped(size), byte);
    }
}

void sp_hook_enter_frame(void) {
    if (!sp_tracer.threaded) {
        sp_shadow_clear_stack_below(*(const uintptr_t *) __builtin_frame_address(0));
    }
}

void sp_hook_receive_struct(void * copy, uint32_t slot, uint64_t size) {
    const void * original = sp_hook_originals[slot];
    sp_hook_originals[slot] = NULL;
    sp_bounds_read((uintptr_t) original, 0, size);
    if (original && sp_tracer.paused) {
        read_while_paused(original, size);
    }
    if (original && !sp_tracer.paused) {
        sp_shadow_copy((uintptr_t) copy, (uintptr_t) original, size);
    } else {
        sp_memory_forget((uintptr_t) copy, size);
    }
}
