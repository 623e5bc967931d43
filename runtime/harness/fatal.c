#include "runtime/harness/fatal.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { SIGNAL_STACK_BYTES = 1 << 20 };

typedef void terminate_handler(void);

// Found before the C and C++ libraries' own, unless the program defines them too.
#define INTERPOSE(symbol) __asm__(symbol) __attribute__((weak))
int set_action(int number, const struct sigaction * action, struct sigaction * old) INTERPOSE("sigaction");
sighandler_t set_handler(int number, sighandler_t handler) INTERPOSE("signal");
sighandler_t set_handler_once(int number, sighandler_t handler) INTERPOSE("__sysv_signal"); // strict C's `signal`
terminate_handler * set_terminate(terminate_handler * handler) INTERPOSE("_ZSt13set_terminatePFvvE");

int real_sigaction(int number, const struct sigaction * action, struct sigaction * old) __asm__("__sigaction");

static bool is_caught[NSIG];
static struct sigaction actions[NSIG]; // the program's
static terminate_handler * on_terminate;
static volatile sig_atomic_t dying_of, is_handling;

int sp_fatal_signal(void) {
    return dying_of;
}

void sp_fatal_begin(int signal, uintptr_t address) {
    if (!dying_of) {
        dying_of = signal;
        is_handling = true;
        sp_host_begin_dying(signal, address);
        is_handling = false;
    }
}

void sp_fatal_raise(int signal) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    real_sigaction(signal, &(struct sigaction) {.sa_handler = SIG_DFL}, NULL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(signal);
    __builtin_trap();
}

// Only the first fault reaches the program's handler, which may well fault or abort in turn.
static void on_signal(int signal, siginfo_t * information, void * context) {
    bool is_first = !dying_of, is_nested = is_handling;
    sp_fatal_begin(signal, (uintptr_t) ((const ucontext_t *) context)->uc_mcontext.gregs[REG_RIP]);
    struct sigaction action = actions[signal];
    if (!is_nested && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) {
        actions[signal].sa_handler = (unsigned) action.sa_flags & SA_RESETHAND ? SIG_DFL : action.sa_handler;
        is_handling = true;
        action.sa_sigaction(signal, information, context);
        if (is_first && signal != SIGABRT && signal != SIGFPE) {
            dying_of = is_handling = 0;
            sp_host_survive();
            return;
        }
    }
    sp_host_die(dying_of);
}

void sp_fatal_catch(int signal) {
    int flags = SA_SIGINFO | SA_NODEFER;
    if (signal == SIGSEGV) { // the stack may be full
        void * stack = mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        sigaltstack(&(stack_t) {.ss_sp = stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
        flags |= SA_ONSTACK;
    }
    is_caught[signal] = real_sigaction(signal, &(struct sigaction) {.sa_sigaction = on_signal, .sa_flags = flags},
                                       &actions[signal]) == 0;
}

int set_action(int number, const struct sigaction * action, struct sigaction * old) {
    if (number <= 0 || number >= NSIG || !is_caught[number]) {
        return real_sigaction(number, action, old);
    }
    struct sigaction previous = actions[number];
    actions[number] = action ? *action : previous;
    if (old) {
        *old = previous;
    }
    return 0;
}

static sighandler_t swap_handler(int number, sighandler_t handler, unsigned flags) {
    struct sigaction old;
    return set_action(number, &(struct sigaction) {.sa_handler = handler, .sa_flags = (int) flags}, &old) == 0
               ? old.sa_handler
               : SIG_ERR;
}

sighandler_t set_handler(int number, sighandler_t handler) {
    return swap_handler(number, handler, SA_RESTART);
}

sighandler_t set_handler_once(int number, sighandler_t handler) {
    return swap_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

void sp_fatal_call_back(const char * message) {
    sp_fatal_begin(SIGABRT, 0);
    sp_fatal_callback(message);
}

static void terminate(void) {
    sp_fatal_begin(SIGABRT, 0);
    on_terminate();
}

terminate_handler * set_terminate(terminate_handler * handler) {
    __typeof__(&set_terminate) real = dlsym(RTLD_NEXT, "_ZSt13set_terminatePFvvE");
    terminate_handler *previous = real ? real(terminate) : abort, *own = on_terminate;
    on_terminate = handler && handler != terminate ? handler : abort;
    return own ? own : previous;
}
