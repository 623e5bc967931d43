#include "tracer/call.h"

#include "tracer/bounds.h"
#include "tracer/format.h"
#include "tracer/library.h"
#include "tracer/memory.h"
#include "tracer/path.h"
#include "tracer/pause.h"
#include "tracer/record.h"
#include "tracer/shadow.h"
#include "tracer/stack.h"
#include "tracer/word.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

sp_term sp_hook_arguments[SP_MAX_SLOTS], sp_hook_results[SP_MAX_SLOTS];
uint64_t sp_hook_values[SP_MAX_SLOTS];
const void * sp_hook_originals[SP_MAX_SLOTS];

// The low bits of a token; the rest is the shadow of the result.
enum { TOKEN_LIBRARY = 1, TOKEN_ALLOCATES = 2, TOKEN_BITS = 2 };

enum { LARGE_ALLOCATION = 1 << 24 };

static const char library_reads[] = "a library function that is not traced reads it";
static const uint64_t address_space = 1ULL << 47;

static const void * vouched;
static sp_term variadic_arguments;
static const void * standard_streams[5];

static struct allocation {
    sp_term term;
    uint64_t size;
    void * const * result_at;
    uintptr_t old;
    size_t old_size;
} allocation;

struct library_call {
    uint32_t n_slots, token;
    sp_term result;
    bool understood;
};

void sp_call_init(void) {
    sp_library_init();
    const void * streams[] = {stdout, stderr, dlsym(RTLD_DEFAULT, "_ZSt4cout"), dlsym(RTLD_DEFAULT, "_ZSt4cerr"),
                              dlsym(RTLD_DEFAULT, "_ZSt4clog")};
    memcpy(standard_streams, streams, sizeof streams);
    dlerror();
}

void sp_call_vouch(const void * function) {
    vouched = function;
}

// What is printed there can only come back through a function that is not known.
static bool is_standard_stream(const void * stream) {
    for (size_t i = 0; i < sizeof standard_streams / sizeof *standard_streams; i++) {
        if (stream && stream == standard_streams[i]) {
            return true;
        }
    }
    return false;
}

static void concretize_string(const char * text, uint64_t limit) {
    if (text && !sp_tracer.paused && sp_tracer.symbolic) {
        size_t length = strnlen(text, limit);
        sp_memory_concretize((uintptr_t) text, length + (length < limit), library_reads);
    }
}

static void read_format(struct library_call * call, uint32_t slot, void * list) {
    const char * format = (const char *) sp_hook_values[slot];
    concretize_string(format, UINT64_MAX);
    va_list copy;
    if (list) {
        va_copy(copy, *(va_list *) list);
    }
    call->understood &= sp_format_visit_strings(format, slot + 1, list ? &copy : NULL, concretize_string);
    if (list) {
        va_end(copy);
    }
    for (uint32_t i = slot; i < call->n_slots; i++) {
        sp_path_concretize(sp_hook_arguments[i], library_reads);
    }
}

static void ignore_string(const char * text, uint64_t limit) {
    (void) text;
    (void) limit;
}

static void add_size(struct library_call * call, sp_term term, uint64_t size) {
    call->token |= TOKEN_ALLOCATES;
    allocation.term = sp_hook_operate(SP_MULTIPLY | 64 << SP_WIDTH_SHIFT, allocation.term, term, allocation.size, size);
    sp_hook_branch(sp_hook_operate(SP_LESS | 64 << SP_WIDTH_SHIFT, term, 0, size, address_space), size < address_space);
    allocation.size *= size;
}

static void end_process(const void * callee, sp_term status, uint64_t value) {
    sp_pause_break_assumption();
    sp_hook_exit_status(status, value);
    if (callee != (const void *) exit) {
        sp_record_exit((int) value);
    }
}

// `other` is the value of the argument that the effect's number names.
static void apply_to_memory(char effect, uint64_t value, const uint64_t * other) {
    switch (effect) {
    case 's':
        concretize_string((const char *) value, other ? *other : UINT64_MAX);
        break;
    case 'S':
        sp_memory_concretize(value, 2 * sizeof(void *), library_reads);
        sp_memory_concretize(((const uintptr_t *) value)[0], ((const size_t *) value)[1], library_reads);
        break;
    case 'r':
    case 'R':
        sp_memory_concretize(value, other ? *other : 16, library_reads);
        break;
    case 'w':
    case 'T':
        // Not all of it may be written, so what it held must be settled first.
        sp_memory_concretize(value, effect == 'w' && other ? *other : 0, library_reads);
        sp_memory_overwrite(value, other ? *other : 16);
        break;
    case 'P':
    case 'W':
        allocation.result_at = effect == 'P' ? (void * const *) value : NULL;
        sp_memory_overwrite(value, value ? sizeof(void *) : 0);
        break;
    case 'F':
        allocation.old = value;
        allocation.old_size = malloc_usable_size((void *) value);
        break;
    default:
        break;
    }
}

static void apply(struct library_call * call, const void * callee, char effect, uint32_t slot, const uint64_t * other) {
    sp_term term = sp_hook_arguments[slot];
    uint64_t value = sp_hook_values[slot];
    switch (effect) {
    case '-':
        return;
    case 'l':
        call->result = sp_hook_join(call->result, term);
        if (call->result) {
            sp_hook_fill(&errno, call->result, sizeof errno);
        }
        return;
    case 'a':
        add_size(call, term, value);
        return;
    case 'x':
        end_process(callee, term, value);
        return;
    case 'f':
        read_format(call, slot, other ? (void *) *other : NULL);
        return;
    case 'p':
        call->understood &= sp_format_visit_strings((const char *) value, slot + 1, NULL, ignore_string);
        break;
    case 'o':
        call->understood &= is_standard_stream((const void *) value);
        // A C++ stream returns itself; C's functions return a length that depends on what they printed.
        call->result = value == (uintptr_t) stdout || value == (uintptr_t) stderr ? SP_DEPENDENT : 0;
        break;
    case 'O':
        memset(standard_streams, 0, sizeof standard_streams);
        call->understood = false;
        break;
    case '!':
        sp_pause_break_assumption();
        break;
    case 'c':
        sp_hook_copy((void *) value, (const void *) sp_hook_values[slot + 1], other ? *other : 0);
        break;
    case 'm':
        sp_memory_compare(value, sp_hook_values[slot + 1], other ? *other : 0, library_reads);
        break;
    default:
        apply_to_memory(effect, value, other);
    }
    sp_path_concretize(term, library_reads);
}

static void apply_all(struct library_call * call, const void * callee, const char * effects) {
    allocation = (struct allocation) {.size = 1};
    if (*effects == '>') {
        call->understood &= is_standard_stream(stdout);
        call->result = SP_DEPENDENT;
        effects += 2;
    }
    for (uint32_t slot = 0; *effects; slot++) {
        char effect = *effects++;
        apply(call, callee, effect, slot, *effects > ' ' ? &sp_hook_values[*effects++ - '0'] : NULL);
        effects += *effects == ' ';
    }
    if (!(call->token & TOKEN_ALLOCATES)) {
        sp_memory_forget(allocation.old, allocation.old_size);
    } else if (allocation.term && !sp_tracer.paused) {
        sp_record_note(SP_NOTE_ASSUMED, "an allocation of less than 128 TiB succeeds");
        // The guarded heap overcommits, and the C library knows what the machine would give.
        void * volatile trial = allocation.size > LARGE_ALLOCATION ? malloc(allocation.size) : NULL;
        if (!trial && allocation.size > LARGE_ALLOCATION && allocation.size < address_space) {
            sp_record_finish(SP_OUTCOME_UNDECIDED, 0, "this machine has too little memory for an allocation");
        }
        free(trial);
        sp_bounds_expect(allocation.term);
    }
}

static void concretize_for_unknown(const void * callee) {
    if (sp_tracer.symbolic && !sp_tracer.paused) {
        Dl_info symbol = {0};
        char reason[256];
        dladdr(callee, &symbol);
        snprintf(reason, sizeof reason, "it calls %.200s, which is not traced",
                 symbol.dli_sname ? symbol.dli_sname : "a function");
        sp_path_concretize_all(reason);
    }
}

// This and the next are not inlined, so that the hook's usual case saves no registers.
__attribute__((noinline)) static uint32_t call_variadic(uint32_t n_slots, uint32_t n_fixed) {
    for (uint32_t i = n_fixed; i < n_slots; i++) {
        variadic_arguments = sp_hook_join(variadic_arguments, sp_hook_arguments[i]);
        sp_hook_arguments[i] = 0;
    }
    return 0;
}

__attribute__((noinline)) static uint32_t call_library(const void * callee, uint32_t n_slots) {
    struct library_call call = {.n_slots = n_slots, .token = TOKEN_LIBRARY, .understood = true};
    const char * effects = sp_library_effects(callee);
    int saved_errno = errno;

    if (sp_tracer.assumed.active && !(effects && strchr("aF", *effects))) {
        sp_pause_note_read(SP_DEPENDENT);
    }
    if (sp_tracer.threaded) {
        if (effects && *effects == 'x') {
            end_process(callee, 0, sp_hook_values[0]);
        }
    } else if (callee == vouched) {
        vouched = NULL;
    } else {
        if (effects) {
            apply_all(&call, callee, effects);
        }
        if (!effects || !call.understood) {
            concretize_for_unknown(callee);
        }
    }
    errno = saved_errno;
    sp_slots_clear(n_slots);
    return call.token | (sp_tracer.has_ranges ? call.result << TOKEN_BITS : 0);
}

uint32_t sp_hook_call(const void * callee, uint32_t n_slots, uint32_t n_fixed) {
    if (!sp_is_traced(callee)) {
        return call_library(callee, n_slots);
    }
    variadic_arguments = 0;
    return n_fixed < n_slots ? call_variadic(n_slots, n_fixed) : 0;
}

static void finish_allocation(uint64_t returned) {
    uintptr_t address = allocation.result_at ? (returned ? 0 : (uintptr_t) *allocation.result_at) : returned;
    size_t kept = allocation.old_size < allocation.size ? allocation.old_size : allocation.size;
    if (allocation.term && !sp_tracer.paused) {
        sp_bounds_adopt(address, allocation.term, allocation.size);
    }
    if (!address) {
        return;
    }
    if (address != allocation.old) {
        sp_shadow_copy(address, allocation.old, kept);
        sp_memory_forget(allocation.old, allocation.old_size);
    }
    sp_memory_forget(address + kept, allocation.size - kept);
}

void sp_hook_return(uint32_t token, uint64_t value, uint32_t n_results) {
    if (token & TOKEN_ALLOCATES) {
        finish_allocation(value);
    }
    for (uint32_t i = 0; token && i < n_results; i++) {
        sp_hook_results[i] = token >> TOKEN_BITS;
    }
}

void sp_hook_receive_variadic(void) {
    sp_path_concretize(variadic_arguments, "it is passed as a variable argument");
    variadic_arguments = 0;
}
