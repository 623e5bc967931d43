// A harness computes nothing, so its nodes are checked as they enter a graph. It goes on past a broken rule.
#include "base/text.h"
#include "runtime/harness/host.h"
#include "runtime/preload/constructors.h"
#include "runtime/replay/point.h"
#include "runtime/settings/target.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

static struct sp_target target;

static void start(void) {
    target = sp_session()->asked;
    target.project_rules = target.project_rules ? target.project_rules : sp_target_of_process().project_rules;
    sp_session()->is_harness = true;
    sp_catch_deaths(true);
}

void sp_point_was_asked_for(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start);
}

const struct sp_target * sp_host_target(void) {
    return &target;
}

bool sp_host_note_graph(bool is_new) {
    if (!sp_point_is_in_use()) {
        return false;
    }
    sp_point_was_asked_for();
    sp_session()->tally->graphs += is_new;
    return true;
}

void sp_host_note_node(const char * op, const void * node, uint64_t digest) {
    (void) digest;
    (void) node;
    (void) op;
}

void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit) {
    const struct sp_backend * accelerator = sp_target_accelerator(&target);
    sp_report(violation,
              &(struct sp_site) {culprit->origin,
                                 sp_format("on %s", (accelerator ? accelerator : &sp_cpu_backend)->title), NULL});
}
