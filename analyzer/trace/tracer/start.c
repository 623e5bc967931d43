// Sets the tracer up before the program's own constructors, and catches each way in which the program ends.
#include "analyzer/trace/api.h"
#include "analyzer/trace/tracer/call.h"
#include "analyzer/trace/tracer/inputs.h"
#include "analyzer/trace/tracer/path.h"
#include "analyzer/trace/tracer/pause.h"
#include "analyzer/trace/tracer/record.h"
#include "analyzer/trace/tracer/server.h"
#include "analyzer/trace/tracer/shadow.h"
#include "analyzer/trace/tracer/stack.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 1 << 20 };

struct sp_tracer sp_tracer;

static void on_crash(int signal, siginfo_t * information, void * context) {
    (void) information;
    static int first_signal;
    struct sp_record * record = sp_tracer.record;
    if (!first_signal) {
        first_signal = signal;
        record->stack = sp_stack_unwind((uintptr_t) ((const ucontext_t *) context)->uc_mcontext.gregs[REG_RIP]);
        if (signal == SIGALRM) {
            sp_record_finish(SP_OUTCOME_UNDECIDED, signal, "the harness did not finish in time");
        }
        // Nothing is known of the other points at which covered code runs, so only this one is said to fail.
        sp_tracer.doomed &= !sp_tracer.assumed.active;
        sp_pause_break_assumption();
        uint32_t before = record->n_breaches;
        sp_ggml_call_crashed();
        if (record->n_breaches > before) {
            record->breaches[before].explains_crash = true;
            record->breaches[before].stack = record->stack;
        }
    }
    sp_record_finish(SP_OUTCOME_CRASHED, first_signal, NULL);
}

static void on_exit_status(int status, void * argument) {
    (void) argument;
    sp_record_exit(status);
}

static void catch_endings(void) {
    sigaltstack(&(stack_t) {.ss_sp = sp_reserve(1, SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES}, NULL);
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        int flags = SA_SIGINFO | SA_NODEFER | (signals[i] == SIGSEGV ? SA_ONSTACK : 0);
        sigaction(signals[i], &(struct sigaction) {.sa_sigaction = on_crash, .sa_flags = flags}, NULL);
    }
    on_exit(on_exit_status, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0});
    sp_stack_unwind(0); // loads the unwinder, which a signal handler could not
}

__attribute__((constructor(101))) static void start(void) {
    void * shared = mmap(NULL, sizeof(struct sp_record), PROT_READ | PROT_WRITE, MAP_SHARED, SP_RECORD_DESCRIPTOR, 0);
    if (shared == MAP_FAILED) {
        fputs("this program is instrumented; only shapeproof can run it\n", stderr);
        _exit(2);
    }
    close(SP_RECORD_DESCRIPTOR);
    sp_terms_init(&sp_tracer.terms);
    sp_term_atom(&sp_tracer.terms, SP_TERM_OPAQUE, 0, 0, 0); // the first term is SP_DEPENDENT
    sp_facts_init(&sp_tracer.facts, &sp_tracer.terms);
    sp_evaluator_init(&sp_tracer.evaluator, &sp_tracer.terms);
    sp_evaluator_move(&sp_tracer.evaluator, &sp_tracer.point);
    sp_shadow_init();
    sp_record_init(shared);
    sp_call_init();
    sp_inputs_init(shared);
    catch_endings();
    sp_server_init();
}
