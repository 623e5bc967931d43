// The values of a tensor of indices, read with no effect on the region but that of the tests.
#include "term/algebra.h"
#include "tracer/abi/api.h"
#include "tracer/memory.h"
#include "tracer/path.h"
#include "tracer/record.h"
#include "tracer/shadow.h"
#include "tracer/word.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

SP_TAKES_SHADOWS void sp_trace_clear(void * data, size_t size) {
    sp_slots_clear(2);
    memset(data, 0, size);
    sp_memory_forget((uintptr_t) data, size);
}

// The kernel reports a bad address, and does not fault.
SP_TAKES_SHADOWS bool sp_trace_is_readable(const void * address) {
    sp_slots_clear(1);
    int kept = errno;
    char byte;
    bool is_readable =
        process_vm_readv(getpid(), &(struct iovec) {&byte, 1}, 1, &(struct iovec) {(void *) address, 1}, 1, 0) == 1 ||
        errno != EFAULT;
    errno = kept;
    return is_readable;
}

static bool is_in_range(const char * address, unsigned size, sp_term end, bool needs_formula) {
    int64_t value = size == sizeof(int32_t) ? *(const int32_t *) address : *(const int64_t *) address;
    sp_term shadow = sp_shadow_any((uintptr_t) address, size) ? sp_hook_load(address, 0, size, SP_ACCESS_INTEGER) : 0;
    if (!shadow && (needs_formula || !value)) {
        return true;
    }
    if (sp_is_opaque(shadow)) {
        sp_path_concretize(shadow == SP_DEPENDENT ? 0 : shadow, "it is an index, and has no formula");
        shadow = 0;
    }
    sp_term index = sp_word_fit(sp_word_term(shadow, (uint64_t) value, 8 * size), 8 * size, true);
    sp_term room = sp_term_combine(&sp_tracer.terms, end, -1, index);
    const struct sp_interval positive = {1, SP_INFINITY};
    if (!room || (sp_path_test(index, (struct sp_interval) {0, SP_INFINITY}) && sp_path_test(room, positive))) {
        return true;
    }
    sp_tracer.record->cause =
        value < 0 ? (struct sp_literal) {0} : sp_literal_make(&sp_tracer.terms, room, positive, true);
    return false;
}

SP_TAKES_SHADOWS bool sp_trace_indices_lie_below(int64_t end, const struct sp_tensor * ids, const void * data,
                                                 bool needs_formulas) {
    sp_term shadow = sp_hook_arguments[0];
    sp_slots_clear(4);
    sp_path_concretize(sp_is_opaque(shadow) ? shadow : 0, "it is the size of a table, and has no formula");
    sp_term limit = sp_word_fit(sp_word_term(sp_is_opaque(shadow) ? 0 : shadow, (uint64_t) end, 64), 64, true);
    // From the last, which is mostly the largest and then settles the others.
    for (int64_t n = ids->ne[0] * ids->ne[1] * ids->ne[2] * ids->ne[3]; n-- > 0;) {
        const char * address = data;
        for (int64_t i = 0, rest = n; i < SP_DIMS; rest /= ids->ne[i++]) {
            address += (uint64_t) (rest % ids->ne[i]) * ids->nb[i];
        }
        if (!is_in_range(address, (unsigned) ids->type.size, limit, needs_formulas)) {
            return false;
        }
    }
    return true;
}

SP_TAKES_SHADOWS void sp_trace_blame_use(uint32_t use) {
    sp_slots_clear(1);
    struct sp_record * record = sp_tracer.record;
    struct sp_recorded_violation * last = &record->violations[record->n_violations - 1];
    last->use =
        strcmp(record->text + last->rule, sp_rules[SP_RULE_INDEX_RANGE].id) == 0 && !last->use ? use + 1 : last->use;
}
