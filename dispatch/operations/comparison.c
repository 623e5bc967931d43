#include "dispatch/operations/comparison.h"

#include <shapeproof.h>
#include <signal.h>
#include <stdio.h>

#include "rules/backend.h"
#include "rules/graph.h"
#include "runtime/ggml/adapter.h"
#include "runtime/harness/host.h"
#include "tracer/abi/api.h"

static struct {
    struct sp_tensor * node;
    bool declines, objects;
    const char * restated; // the message of a claim that the host code must bear out
} book;

static void note_claim(const struct sp_violation * violation, void * context) {
    bool declines = sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK;
    book.declines |=
        declines || violation->is_declined || (violation->backend == &sp_cpu_backend && !*(const bool *) context);
    book.objects |= !declines;
    book.restated = sp_violation_is_restated(violation) ? violation->message : book.restated;
}

// It has no line in the backend, so each operation has a rule of its own.
static __attribute__((noreturn)) void differ(const char * kind, const char * message) {
    static char rule[64];
    snprintf(rule, sizeof rule, "book-%s-%s", kind, book.node->op);
    book.node->origin = NULL;
    sp_host_report(
        &(struct sp_violation) {
            .message = message,
            .roles = {{"result", book.node}, {"src0", book.node->sources[0]}, {"src1", book.node->sources[1]}},
            .project_id = rule},
        book.node);
    sp_trace_finish(0);
}

static void judge(const struct sp_violation * violation) {
    if (violation && book.objects) {
        sp_trace_finish(0);
    }
    if (!violation && book.restated) {
        differ("refuses", book.restated);
    }
}

// A division that traps gets to no judge.
static void judge_trap(int number) {
    if (book.objects) {
        sp_trace_finish(0); // NOLINT(bugprone-signal-handler): it ends the run as the trap would
    }
    signal(number, SIG_DFL);
}

bool sp_comparison_is_wanted(void) {
    static bool is_ready;
    bool is_wanted = sp_choice("rule_book", (const char * const[]) {"unused", "compared", NULL});
    if (is_wanted && !is_ready) {
        signal(SIGFPE, judge_trap);
    }
    is_ready = true;
    return is_wanted;
}

void sp_compare_with_book(enum sp_backend_id backend, const struct ggml_tensor * node, const struct sp_chain * placed) {
    static struct sp_neighbourhood storage;
    struct sp_target target = {.missing = sp_host_target()->missing};
    bool is_cpu = backend == SP_BACKEND_cpu;
    target.devices[backend] = sp_host_target()->devices[backend];
    book.node = sp_read_node(node, &storage);
    sp_check_node(&(struct sp_check) {&target, note_claim, &is_cpu}, book.node);
    bool takes = sp_dispatch_takes(placed);
    // A node that breaks a general rule never gets as far as a backend.
    if (!is_cpu && takes == book.declines && (book.declines || !book.objects)) {
        differ(takes ? "declines" : "takes",
               takes ? "the backend takes this node, and the rule book says that it does not"
                     : "the backend declines this node, and the rule book says that it does not");
    }
    if (!takes) {
        sp_trace_finish(0);
    }

    sp_dispatch_run(placed, (struct sp_ending) {node, judge});
}
