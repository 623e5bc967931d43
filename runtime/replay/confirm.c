// The host of a harness that shapeproof itself builds to replay a witness. It names the rules that break.
#include "runtime/harness/host.h"
#include "runtime/replay/point.h"
#include "runtime/settings/native.h"
#include "runtime/settings/target.h"

#include <stdio.h>
#include <stdlib.h>

static struct sp_target target;

__attribute__((constructor(101))) static void start(void) {

    target = sp_target_of_process();
}

void sp_point_was_asked_for(void) {}

const struct sp_target * sp_host_target(void) {
    return &target;
}

bool sp_host_note_graph(bool is_new) {
    (void) is_new;
    return true;
}

void sp_host_note_node(const char * op, const void * node, uint64_t digest) {
    (void) digest;
    (void) node;
    (void) op;
}

void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit) {
    (void) culprit;
    // An audit cannot tell whether the backend's own code has overruled the book.
    bool may_be_overruled = violation->backend && getenv(SP_TRACED_VARIABLE) && !getenv(SP_WANTED_RULE_VARIABLE);
    if (sp_violation_effect(violation) != SP_EFFECT_FALLS_BACK && !may_be_overruled) {
        fprintf(stderr, SP_VIOLATION_PREFIX "%s]\n", sp_violation_id(violation));
    }
}
