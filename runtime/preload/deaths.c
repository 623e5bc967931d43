// Explains an assertion or a trap with the contract of the constructor that it happened in.
#include "runtime/ggml/call.h"
#include "runtime/preload/constructors.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct sigaction before[NSIG];
static _Atomic bool reports_everywhere;

static void keep_violation(const struct sp_violation * violation, void * kept) {
    *(struct sp_violation *) kept = *violation;
}

static void read_arguments(const struct sp_construction * construction, int64_t * arguments) {
    size_t n_words = 0, n_floats = 0;
    for (size_t i = 0; construction->signature[i]; i++) {
        arguments[i] = 0;
        if (construction->signature[i] == 'f') {
            memcpy(&arguments[i], &construction->floats[n_floats++], sizeof(float));
        } else {
            arguments[i] = construction->words[n_words++];
        }
    }
}

static void explain(const struct sp_construction * construction, struct sp_violation violation) {
    struct sp_session * session = sp_session();
    bool in_place = false;
    const struct sp_contract * contract =
        sp_contract_find(construction->function, strlen(construction->signature), &in_place);
    struct sp_neighbourhood operands[SP_MAX_SOURCES];
    struct sp_call call;
    int64_t arguments[SP_MAX_CALL_ARGUMENTS];
    read_arguments(construction, arguments);
    sp_read_call(&call, contract, in_place, arguments, operands);
    sp_read_pool(&call, (struct ggml_context *) arguments[0]);
    violation.roles[0] = (struct sp_role) {"src0", call.tensors[0]};
    violation.roles[1] = (struct sp_role) {"src1", call.tensors[1]};
    violation.roles[2] = (struct sp_role) {"src2", call.tensors[2]};
    struct sp_check check = {&session->asked, keep_violation, &violation};
    call.check = &check;
    contract->apply(&call);
    char where[128];
    snprintf(where, sizeof where, "in %s", construction->function);
    sp_report(&violation, &(struct sp_site) {NULL, where, construction->caller});
}

static void report_death(int signal) {
    enum sp_rule rule = signal == SIGABRT ? SP_RULE_ABORT : signal == SIGFPE ? SP_RULE_DIVISION : SP_RULE_CRASH;
    struct sp_violation violation = {.rule = rule, .message = sp_rules[rule].reason};
    if (sp_construction_now() && rule != SP_RULE_CRASH) {
        explain(sp_construction_now(), violation);
    } else if (reports_everywhere) {
        sp_report(&violation, &(struct sp_site) {.where = "outside ggml's constructors"});
    }
}

static void on_death(int signal) {
    sigaction(signal, &before[signal], NULL);
    report_death(signal);
    raise(signal); // delivered on return, to whoever had it before
}

// The program's abort callback, or a handler that it has set since, may exit before on_death is called.
SP_EXPORT void ggml_abort(const char * file, int line, const char * fmt, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, fmt);
    vsnprintf(message, sizeof message, fmt, arguments);
    va_end(arguments);
    report_death(SIGABRT);
    ((__typeof__(&ggml_abort)) SP_REAL(ggml_abort))(file, line, "%s", message);
    abort();
}

static void catch_signal(int signal) {
    struct sigaction old;
    sigaction(signal, &(struct sigaction) {.sa_handler = on_death}, &old);
    before[signal] = old.sa_handler == on_death ? before[signal] : old;
}

void sp_catch_deaths(bool everywhere) {
    static _Atomic bool caught;
    if (!__c11_atomic_exchange(&caught, true, __ATOMIC_ACQ_REL)) {
        catch_signal(SIGABRT);
        catch_signal(SIGFPE);
    }
    if (everywhere && !__c11_atomic_exchange(&reports_everywhere, true, __ATOMIC_ACQ_REL)) {
        catch_signal(SIGSEGV);
        catch_signal(SIGBUS);
        catch_signal(SIGILL);
        catch_signal(SIGTRAP);
    }
}
