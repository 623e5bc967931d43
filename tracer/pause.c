#include "tracer/pause.h"

#include "tracer/loop_summary.h"
#include "tracer/path.h"
#include "tracer/word.h"

#include <dlfcn.h>
#include <pthread.h>
#include <threads.h>

static void set_assumed(bool active) {
    sp_tracer.assumed.active = active;
    sp_tracer.paused = active || sp_tracer.threaded;
}

void sp_pause_note_read(sp_term term) {
    struct sp_terms * terms = &sp_tracer.terms;
    sp_term * source = &sp_tracer.assumed.source;
    uint64_t fresh = terms->nodes[term].parameters & ~terms->nodes[*source].parameters;
    for (; fresh && *source != SP_DEPENDENT; fresh &= fresh - 1) {
        sp_term parameter = term == SP_DEPENDENT ? 0 : sp_term_parameter(terms, (unsigned) __builtin_ctzll(fresh));
        sp_term wider = parameter ? sp_term_atom(terms, SP_TERM_OPAQUE, parameter, *source, 0) : 0;
        *source = wider ? wider : SP_DEPENDENT;
    }
}

uint32_t sp_hook_assume_begin(uint32_t assumption, uint32_t independent, sp_term inputs) {
    if (!inputs || sp_tracer.paused || !sp_tracer.has_ranges) {
        return 0;
    }
    sp_tracer.record->assumptions_used |= 1ULL << assumption;
    // While each parameter has one value, it does the same at every point, whatever is asked for later.
    sp_tracer.assumed.independent = independent || !sp_tracer.has_open_ranges;
    sp_tracer.assumed.frame = (uintptr_t) __builtin_frame_address(0);
    sp_tracer.assumed.source = 0;
    sp_pause_note_read(inputs);
    set_assumed(true);
    return 1;
}

void sp_hook_assume_end(uint32_t token) {
    if (token) {
        set_assumed(false);
    }
}

sp_term sp_hook_fill_result(uint64_t end, sp_term first, uint64_t start, sp_term count, uint64_t n) {
    if (!(first | count) || sp_tracer.paused) {
        return 0;
    }
    bool follows = n && end > start && (end - start) % n == 0;
    return follows ? sp_hook_index(first, count, n, 64, (end - start) / n) : sp_hook_join(first, count);
}

bool sp_pause_break_assumption(void) {
    sp_summary_give_up();
    if (!sp_tracer.assumed.active) {
        return false;
    }
    set_assumed(false);
    sp_path_concretize_all("assumed code did not return normally");
    return true;
}

void sp_pause_set_threaded(bool threaded) {
    if (threaded && !sp_tracer.threaded) {
        sp_pause_break_assumption();
        sp_path_concretize_all("it starts a thread");
    }
    sp_tracer.threaded = threaded;
    set_assumed(sp_tracer.assumed.active);
}

// These two are found before the C library's, whichever library starts the thread.
int start_posix_thread(pthread_t * thread, const pthread_attr_t * attributes, void * (*run)(void *),
                       void * argument) __asm__("pthread_create");
int start_c11_thread(thrd_t * thread, thrd_start_t run, void * argument) __asm__("thrd_create");

int start_posix_thread(pthread_t * thread, const pthread_attr_t * attributes, void * (*run)(void *), void * argument) {
    sp_pause_set_threaded(true);
    return ((__typeof__(&start_posix_thread)) dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, run, argument);
}

int start_c11_thread(thrd_t * thread, thrd_start_t run, void * argument) {
    sp_pause_set_threaded(true);
    return ((__typeof__(&start_c11_thread)) dlsym(RTLD_NEXT, "thrd_create"))(thread, run, argument);
}
