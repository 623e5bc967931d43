#include "tracer/bounds.h"

#include "runtime/harness/fatal.h"
#include "runtime/harness/guarded.h"
#include "tracer/abi/api.h"
#include "tracer/path.h"
#include "tracer/word.h"

#include <shapeproof.h>

#include <signal.h>

#define LEAST_GUARD (1LL << 20)
#define MOST_GUARD (1LL << 36)

static const char no_formula[] = "it is the size of an allocation, and has no formula";

// By block.
static struct bound {
    sp_term term; // of the size; 0 once nothing more can be learnt
    uint64_t size;
    uint64_t least; // that the size has in the region
} * bounds;
static const struct sp_guarded_block * latest;
static size_t next_guard, usual_guard;

void sp_bounds_init(void) {
    bounds = sp_reserve(SP_MAX_GUARDED_BLOCKS, sizeof *bounds);
}

// The guard reaches as far as the block does at any other point.
void sp_bounds_expect(sp_term size) {
    sp_int most = sp_is_opaque(size) ? MOST_GUARD / 64 : sp_bounds_of(size).hi;
    next_guard = (size_t) sp_int_max(LEAST_GUARD, sp_int_min(most, MOST_GUARD));
}

struct sp_guard sp_host_guard(size_t size) {
    (void) size;
    struct sp_guard guard = {next_guard, _Alignof(max_align_t)};
    next_guard = usual_guard;
    return guard;
}

SP_TAKES_SHADOWS void sp_guard_allocations(void) {
    sp_slots_clear(0);
    next_guard = usual_guard = LEAST_GUARD;
}

// A block that was not adopted has its size at every point.
static struct bound * bound_of(const struct sp_guarded_block * block) {
    struct bound * bound = &bounds[sp_guarded_number(block)];
    if (!bound->term && !bound->size) {
        bound->size = bound->least = block->size;
    }
    return bound;
}

void sp_bounds_adopt(uintptr_t address, sp_term term, uint64_t size) {
    const struct sp_guarded_block * block = sp_guarded_find(address);
    next_guard = usual_guard;
    if (!block) {
        sp_path_concretize(address ? term : 0, "it is the size of one allocation too many");
        return;
    }

    sp_term exact = sp_is_opaque(term) ? 0 : sp_word_fit(sp_word_term(term, size, 64), 64, false);
    *bound_of(block) = (struct bound) {exact ? exact : sp_hook_join(term, 0), size, 0};
}

void sp_bounds_fault(void) {
    sp_fatal_begin(SIGSEGV, 0);
    sp_host_die(sp_fatal_signal());
}

static void require(sp_term room, uint64_t needed, bool holds) {
    struct sp_literal literal =
        sp_literal_make(&sp_tracer.terms, room, (struct sp_interval) {needed, SP_INFINITY}, !holds);
    sp_tracer.record->cause = holds ? sp_tracer.record->cause : literal;
    sp_path_require(literal);
}

// In a summarised loop, the later iterations' elements must fit too. False if the address does not follow the index.
static bool require_of_every_iteration(const struct bound * bound, uintptr_t offset, sp_term where, uint64_t size) {
    if (!sp_tracer.is_iteration_for_all || !(sp_tracer.terms.nodes[where].parameters & sp_tracer.index) ||
        sp_is_opaque(where)) {
        return false;
    }
    sp_term from_start = sp_hook_exact(where, offset);
    require(sp_term_combine(&sp_tracer.terms, bound->term, -1, from_start), size, true);
    return true;
}

static void narrow(struct bound * bound, uint64_t offset, sp_term where, uint64_t size, uint64_t end) {
    if (!bound->term || sp_is_opaque(bound->term)) {
        sp_path_concretize(bound->term, no_formula);
        *bound = (struct bound) {0, bound->size, bound->size};
    } else if (end > bound->size) {
        require(bound->term, end, false);
    } else if (!require_of_every_iteration(bound, offset, where, size)) {
        sp_int least = sp_bounds_of(bound->term).lo;
        if (least < end) {
            require(bound->term, end, true);
        }
        bound->least = (uint64_t) sp_int_max(least, end);
    }
}

void sp_bounds_require(uintptr_t address, sp_term where, uint64_t size) {
    if (!size || sp_tracer.paused || sp_tracer.doomed) {
        return;
    }
    if (!latest || address < latest->start || address >= latest->end_of_guard) {
        latest = sp_guarded_find(address);
    }
    if (!latest || address < latest->start) {
        sp_bounds_fault();
    }
    struct bound * bound = bound_of(latest);
    uint64_t offset = address - latest->start, end = size < SP_ZONE_BYTES ? offset + size : SP_ZONE_BYTES;
    if (end > bound->least || sp_tracer.is_iteration_for_all) {
        narrow(bound, offset, where, size, end);
    }
    if (end > bound->size) {
        sp_tracer.record->overrun = (struct sp_overrun) {latest->size, end};
        sp_bounds_fault();
    }
}

static sp_term exact_word(sp_term shadow, uint64_t value, bool is_signed) {
    return sp_word_fit(sp_word_term(shadow, value, 64), 64, is_signed);
}

void sp_bounds_require_span(uintptr_t address, sp_term where, uint64_t size, sp_term length) {
    const struct sp_guarded_block * block = sp_zone_has(address) ? sp_guarded_find(address) : NULL;
    const struct bound * bound = block && address >= block->start ? bound_of(block) : NULL;
    if (!bound) {
        return;
    }
    uint64_t offset = address - block->start;
    if (sp_is_opaque(where) || sp_is_opaque(length) || sp_is_opaque(bound->term)) {
        sp_path_concretize(sp_hook_join(where, length), no_formula);
        sp_bounds_require(address, 0, size);
        return;
    }
    sp_term start = exact_word(sp_hook_exact(where, offset), offset, true), count = exact_word(length, size, false);
    if (sp_path_test(count, sp_interval_at(0))) {
        return;
    }
    require(start, 0, true);
    bool fits = size <= bound->size && offset <= bound->size - size;
    require(sp_term_combine(&sp_tracer.terms, exact_word(bound->term, bound->size, false), -1,
                            sp_term_combine(&sp_tracer.terms, start, 1, count)),
            0, fits);
    if (!fits) {
        sp_tracer.record->overrun = (struct sp_overrun) {block->size, offset + size};
        sp_bounds_fault();
    }
}

SP_TAKES_SHADOWS void sp_trace_lend(const void * address, uint64_t size) {
    sp_term term = sp_hook_arguments[1];
    sp_slots_clear(2);
    const struct sp_guarded_block * block = sp_guarded_find((uintptr_t) address);
    const struct bound * bound = block ? bound_of(block) : NULL;
    if (!bound || !bound->term) {
        return;
    }
    uint64_t offset = (uintptr_t) address - block->start;
    if (sp_is_opaque(term) || sp_is_opaque(bound->term) || offset > bound->size || size > bound->size - offset) {
        sp_path_concretize(sp_hook_join(bound->term, term), "it is the size of a buffer that ggml fills");
    } else {
        require(
            sp_term_combine(&sp_tracer.terms, bound->term, -1, sp_word_fit(sp_word_term(term, size, 64), 64, false)),
            offset, true);
    }
}
