// Sets the tracer up before the program's own constructors, and catches each way in which the program ends.
#include "runtime/harness/fatal.h"
#include "tracer/abi/api.h"
#include "tracer/bounds.h"
#include "tracer/call.h"
#include "tracer/inputs.h"
#include "tracer/path.h"
#include "tracer/pause.h"
#include "tracer/record.h"
#include "tracer/server.h"
#include "tracer/shadow.h"
#include "tracer/stack.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

struct sp_tracer sp_tracer;

void sp_host_begin_dying(int signal, uintptr_t address) {
    struct sp_record * record = sp_tracer.record;
    if (!sp_record_is_ours()) {
        return;
    }
    record->stack = sp_stack_unwind(address);
    if (signal == SIGALRM) {
        sp_record_finish(SP_OUTCOME_UNDECIDED, signal, "the harness did not finish in time");
    }
    // Nothing is known of the other points at which assumed code runs, so only this one is said to fail.
    sp_tracer.doomed &= !sp_tracer.assumed.active;
    sp_pause_break_assumption();
    uint32_t before = record->n_violations;
    sp_ggml_call_crashed();
    if (record->n_violations > before) {
        record->violations[before].explains_crash = true;
        record->violations[before].stack = record->stack;
    }
    sp_tracer.doomed = true;
}

void sp_host_survive(void) {
    sp_tracer.doomed = false;
    sp_tracer.record->stack = (struct sp_stack) {0};
    sp_path_concretize_all("a signal handler mended a fault");
}

void sp_host_die(int signal) {
    if (!sp_record_is_ours()) {
        sp_record_note_fault_in_child();
        sp_fatal_raise(signal);
    }
    sp_record_finish(SP_OUTCOME_CRASHED, signal, NULL);
}

static void on_exit_status(int status, void * argument) {
    (void) argument;
    sp_record_exit(status);
}

static void catch_endings(void) {
    static const int signals[] = {SP_FATAL_SIGNALS, SIGALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sp_fatal_catch(signals[i]);
    }
    on_exit(on_exit_status, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0});
    sp_stack_unwind(0); // loads the unwinder, which a signal handler could not
}

__attribute__((constructor(101))) static void start(void) {
    struct sp_record * shared = sp_zone_open();
    sp_terms_init(&sp_tracer.terms);
    sp_term_atom(&sp_tracer.terms, SP_TERM_OPAQUE, 0, 0, 0); // the first term is SP_DEPENDENT
    sp_facts_init(&sp_tracer.facts, &sp_tracer.terms);
    sp_evaluator_init(&sp_tracer.evaluator, &sp_tracer.terms);
    sp_evaluator_move(&sp_tracer.evaluator, &sp_tracer.point);
    sp_tracer.has_only_integers = getenv(SP_INTEGERS_VARIABLE);
    sp_shadow_init();
    sp_bounds_init();
    sp_record_init(shared);
    sp_call_init();
    sp_inputs_init(shared);
    catch_endings();
    sp_server_init();
}
