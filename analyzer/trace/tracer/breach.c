// Records broken rules, and remembers where each tensor was made so that a rule can blame that line.
#include "analyzer/trace/api.h"
#include "analyzer/trace/tracer/pause.h"
#include "analyzer/trace/tracer/record.h"
#include "analyzer/trace/tracer/shadow.h"
#include "analyzer/trace/tracer/stack.h"
#include "analyzer/trace/tracer/word.h"
#include "runtime/host.h"
#include "runtime/target.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { N_MADE = 1 << 18, MAX_PROBES = 16, TENSOR_SPACING = 256, N_SEEN_OPERATIONS = 512 };

static struct made {
    const void * object;
    bool is_tensor;
    struct sp_stack stack;
} made[N_MADE];

static struct sp_target target;
static pthread_mutex_t reporting = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor(102))) static void read_target(void) {
    target = sp_target_of_harness();
    if (target.cuda_arch && target.missing && !getenv(SP_AS_OF_VARIABLE) && !getenv(SP_CHANGES_VARIABLE)) {
        sp_record_note(SP_NOTE_ASSUMED,
                       "the CUDA backend is as old as the linked ggml; --as-of chooses another day's rules");
    }
}

// Neighbours in a memory pool get neighbouring slots, so that a run touches few pages.
static struct made * slot_of(const void * object) {
    size_t index = (uintptr_t) object / TENSOR_SPACING;
    for (size_t i = 1; i < MAX_PROBES && made[index % N_MADE].object && made[index % N_MADE].object != object; i++) {
        index += i * i;
    }
    return &made[index % N_MADE];
}

SP_TAKES_SHADOWS void sp_trace_made(const void * object, bool is_tensor) {
    sp_slots_clear(2);
    *slot_of(object) = (struct made) {object, is_tensor, sp_stack_here()};
}

SP_TAKES_SHADOWS bool sp_trace_is_tensor(const void * object) {
    sp_slots_clear(1);
    return slot_of(object)->object == object && slot_of(object)->is_tensor;
}

static struct sp_stack made_at(const void * object) {
    return object && slot_of(object)->object == object ? slot_of(object)->stack : (struct sp_stack) {0};
}

SP_TAKES_SHADOWS const struct sp_target * sp_host_target(void) {
    sp_slots_clear(0);
    return &target;
}

SP_TAKES_SHADOWS bool sp_host_note_graph(bool is_new) {
    (void) is_new;
    sp_slots_clear(1);
    sp_tracer.record->reached_graph = true;
    // Covered code builds graphs unseen at the other points.
    sp_pause_break_assumption();
    return true;
}

SP_TAKES_SHADOWS void sp_host_note_node(const char * op, const void * node) {
    (void) node;
    static const char * seen[N_SEEN_OPERATIONS];
    sp_slots_clear(1);
    if (seen[(uintptr_t) op % N_SEEN_OPERATIONS] != op) {
        seen[(uintptr_t) op % N_SEEN_OPERATIONS] = op;
        sp_record_note(SP_NOTE_OPERATION, op);
    }
}

static struct sp_recorded_number read_number(const void * address) {
    struct sp_recorded_number number = {0};
    memcpy(&number.value, address, sizeof number.value);
    sp_term term = sp_hook_load(address, 0, sizeof number.value, SP_ACCESS_INTEGER);
    number.term = term && sp_value_of(term) == number.value ? term : 0;
    return number;
}

static void add_tensor(struct sp_recorded_breach * breach, struct sp_role role) {
    const struct sp_tensor * from = role.tensor;
    struct sp_recorded_tensor * to = &breach->tensors[breach->n_tensors++];
    *to = (struct sp_recorded_tensor) {.role = sp_record_text(role.name),
                                       .name = sp_record_text(from->name),
                                       .op = sp_record_text(from->op),
                                       .type = sp_record_text(from->type.name),
                                       .is_view = from->parent != NULL,
                                       .offset = read_number(&from->offset),
                                       .made_at = made_at(from->origin)};
    for (size_t i = 0; i < SP_DIMS; i++) {
        to->ne[i] = read_number(&from->ne[i]);
        to->nb[i] = read_number(&from->nb[i]);
        if (!breach->rounded_at.frames[0]) {
            sp_word_find_rounding(to->ne[i].term, &breach->rounded_at);
        }
    }
}

static bool is_known(sp_text rule, const struct sp_stack * stack) {
    const struct sp_record * record = sp_tracer.record;
    for (uint32_t i = 0; i < record->n_breaches; i++) {
        if (strcmp(record->text + record->breaches[i].rule, record->text + rule) == 0 &&
            memcmp(&record->breaches[i].stack, stack, sizeof *stack) == 0) {
            return true;
        }
    }
    return false;
}

SP_TAKES_SHADOWS void sp_host_report(const struct sp_violation * violation, void * node) {
    sp_slots_clear(2);
    if (sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK) {
        sp_record_note(SP_NOTE_FALLBACK, violation->roles[0].tensor->op);
        return;
    }
    pthread_mutex_lock(&reporting);
    struct sp_record * record = sp_tracer.record;
    struct sp_recorded_breach breach = {.rule = sp_record_text(sp_violation_id(violation)),
                                        .message = sp_record_text(violation->message),
                                        .effect = sp_violation_effect(violation),
                                        .cause = record->cause,
                                        .stack = made_at(node).frames[0] ? made_at(node) : sp_stack_here()};
    if (record->n_breaches < SP_MAX_BREACHES && !is_known(breach.rule, &breach.stack)) {
        for (size_t i = 0; i < SP_MAX_ROLES; i++) {
            if (violation->roles[i].tensor) {
                add_tensor(&breach, violation->roles[i]);
            }
        }
        record->breaches[record->n_breaches] = breach;
        record->n_breaches++;
    }
    pthread_mutex_unlock(&reporting);
}
