// Work on data that a trace leaves out. The ends of a block that is not copied must still lie in its allocation.
#include "tracer/abi/api.h"
#include "tracer/bounds.h"
#include "tracer/path.h"

#include <string.h>

static bool skips(uint32_t assumption, bool varies) {
    bool does = varies && sp_tracer.has_open_ranges && !sp_tracer.paused;
    sp_tracer.record->assumptions_used |= (uint64_t) does << assumption;
    return does;
}

static bool varies(uint32_t slot) {
    return sp_tracer.terms.nodes[sp_hook_arguments[slot]].parameters & sp_tracer.symbolic;
}

SP_TAKES_SHADOWS uint32_t sp_trace_skips_data(uint32_t assumption) {
    sp_slots_clear(1);
    return skips(assumption, true);
}

SP_TAKES_SHADOWS uint32_t sp_trace_skips_filling(uint32_t assumption, uint64_t first, uint64_t extent) {
    (void) first;
    (void) extent;
    bool does = skips(assumption, varies(1) || varies(2));
    sp_slots_clear(3);
    return does;
}

SP_TAKES_SHADOWS void sp_trace_copy_data(uint32_t assumption, void * to, const void * from, size_t size) {
    if (skips(assumption, varies(1) || varies(2) || varies(3))) {
        sp_bounds_require_span((uintptr_t) to, sp_hook_arguments[1], size, sp_hook_arguments[3]);
        sp_bounds_require_span((uintptr_t) from, sp_hook_arguments[2], size, sp_hook_arguments[3]);
    } else {
        sp_hook_concretize(
            sp_hook_join(sp_hook_join(sp_hook_arguments[1], sp_hook_arguments[2]), sp_hook_arguments[3]));
        sp_hook_copy(to, from, size);
        memmove(to, from, size);
    }
    sp_slots_clear(4);
}

SP_TAKES_SHADOWS void sp_trace_fill_data(uint32_t assumption, void * to, int byte, size_t size) {
    if (skips(assumption, varies(1) || varies(3))) {
        sp_bounds_require_span((uintptr_t) to, sp_hook_arguments[1], size, sp_hook_arguments[3]);
    } else {
        sp_hook_concretize(sp_hook_join(sp_hook_arguments[1], sp_hook_arguments[3]));
        sp_hook_fill(to, sp_hook_arguments[2], size);
        memset(to, byte, size);
    }
    sp_slots_clear(4);
}
