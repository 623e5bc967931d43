// Records broken rules.
#include "runtime/harness/host.h"
#include "runtime/settings/target.h"
#include "tracer/abi/api.h"
#include "tracer/pause.h"
#include "tracer/record.h"
#include "tracer/scene.h"
#include "tracer/stack.h"
#include "tracer/word.h"

#include "rules/backend.h"
#include "tracer/nodes.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { N_SEEN_OPERATIONS = 512 };

static struct sp_target target;
static pthread_mutex_t reporting = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor(102))) static void read_target(void) {
    target = sp_target_of_process();
    if (sp_target_accelerator(&target) && target.missing && !getenv(SP_AS_OF_VARIABLE) &&
        !getenv(SP_CHANGES_VARIABLE)) {
        sp_record_note(SP_NOTE_ASSUMED,
                       "the CUDA backend is as old as the linked ggml; --as-of chooses another day's rules");
    }
}

SP_TAKES_SHADOWS const struct sp_target * sp_host_target(void) {
    sp_slots_clear(0);
    return &target;
}

SP_TAKES_SHADOWS bool sp_host_note_graph(bool is_new) {
    (void) is_new;
    sp_slots_clear(1);
    sp_tracer.record->reached_graph = true;
    // Assumed code builds graphs unseen at the other points.
    sp_pause_break_assumption();
    return true;
}

SP_TAKES_SHADOWS void sp_host_note_node(const char * op, const void * node, uint64_t digest) {
    (void) node;
    static const char * seen[N_SEEN_OPERATIONS];
    sp_slots_clear(3);
    sp_nodes_begin(digest);
    if (seen[(uintptr_t) op % N_SEEN_OPERATIONS] != op) {
        seen[(uintptr_t) op % N_SEEN_OPERATIONS] = op;
        sp_record_note(SP_NOTE_OPERATION, op);
    }
}

static void add_tensor(struct sp_recorded_violation * violation, struct sp_role role) {
    struct sp_recorded_tensor * to = &violation->tensors[violation->n_tensors++];
    *to = sp_scene_tensor(role.name, role.tensor);
    for (size_t i = 0; i < SP_DIMS && !violation->rounded_at.frames[0]; i++) {
        sp_word_find_rounding(to->ne[i].term, &violation->rounded_at);
    }
}

// A claim about a kernel stands for its own node alone, since a trace of the backend may overrule it there.
static bool is_known(const struct sp_recorded_violation * violation) {
    const struct sp_record * record = sp_tracer.record;
    for (const struct sp_recorded_violation * old = record->violations; old < record->violations + record->n_violations;
         old++) {
        if (strcmp(record->text + old->rule, record->text + violation->rule) == 0 && old->digest == violation->digest &&
            memcmp(&old->stack, &violation->stack, sizeof old->stack) == 0) {
            return true;
        }
    }
    return false;
}

static void name_backend(const struct sp_violation * violation, struct sp_recorded_violation * recorded) {
    for (int i = 0; i < SP_N_BACKENDS; i++) {
        if (violation->backend == sp_backends[i]) {
            recorded->digest = sp_nodes_digest();
            recorded->backend = (enum sp_backend_id) i;
            recorded->is_restated = sp_violation_is_restated(violation);
            recorded->is_declined = violation->is_declined;
        }
    }
}

SP_TAKES_SHADOWS void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit) {
    const void * node = culprit ? culprit->origin : NULL;
    sp_slots_clear(2);
    if (sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK) {
        if (!sp_nodes_decline()) {
            sp_record_note(SP_NOTE_FALLBACK, violation->roles[0].tensor->op);
        }
        return;
    }
    pthread_mutex_lock(&reporting);
    struct sp_record * record = sp_tracer.record;
    struct sp_recorded_violation recorded = {.rule = sp_record_text(sp_violation_id(violation)),
                                             .message = sp_record_text(violation->message),
                                             .effect = sp_violation_effect(violation),
                                             .cause = record->cause,
                                             .stack = sp_made_at(node).frames[0] ? sp_made_at(node) : sp_stack_here()};
    name_backend(violation, &recorded);
    if (!sp_record_is_ours()) {
        sp_record_note_fault_in_child();
    }
    if (!is_known(&recorded) &&
        sp_record_has_room(record->n_violations, SP_MAX_VIOLATIONS, "one run breaks rules on over 1,024 call paths")) {
        for (size_t i = 0; i < SP_MAX_ROLES; i++) {
            if (violation->roles[i].tensor) {
                add_tensor(&recorded, violation->roles[i]);
            }
        }
        if (culprit) {
            sp_scene_of_node(&recorded.scene, culprit);
        }
        record->violations[record->n_violations] = recorded;
        record->n_violations++;
    }
    pthread_mutex_unlock(&reporting);
}
