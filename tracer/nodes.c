#include "tracer/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/harness/host.h"
#include "runtime/settings/target.h"
#include "tracer/record.h"
#include "tracer/scene.h"
#include "tracer/stack.h"
#include "tracer/tracer.h"
#include "tracer/word.h"

enum { N_NODE_SLOTS = 2 * SP_MAX_NODES, N_USE_SLOTS = 2 * SP_MAX_USES };
enum { TELLING_FRAMES = 6 }; // a finding's place is among them

static bool is_on, has_scenes, is_declined;
static uint64_t current;
static uint16_t node_slots[N_NODE_SLOTS]; // by digest: an index + 1
static uint32_t * use_slots;              // by node and place

__attribute__((constructor(102))) static void start(void) {
    is_on = getenv(SP_TRACED_VARIABLE);
    has_scenes = getenv(SP_SCENES_VARIABLE);
    use_slots = sp_reserve(N_USE_SLOTS, sizeof *use_slots);
}

void sp_nodes_begin(uint64_t digest) {
    current = is_on ? digest : 0;
    is_declined = false;
}

uint64_t sp_nodes_digest(void) {
    return current;
}

bool sp_nodes_decline(void) {
    return is_declined = current != 0;
}

bool sp_nodes_have_scenes(void) {
    return has_scenes;
}

static uint16_t * slot_of(uint64_t digest) {
    size_t at = digest / 2 % N_NODE_SLOTS;
    while (node_slots[at] && sp_tracer.record->nodes[node_slots[at] - 1].digest != digest) {
        at = (at + 1) % N_NODE_SLOTS;
    }
    return &node_slots[at];
}

static void add_use(uint32_t node, const void * origin) {
    struct sp_record * record = sp_tracer.record;
    struct sp_recorded_use use = {node, sp_made_at(origin)};
    use.made_at = use.made_at.frames[0] ? use.made_at : sp_stack_here();
    uint32_t at = node;
    for (size_t i = 0; i < TELLING_FRAMES; i++) {
        at = at * 31 + use.made_at.frames[i];
    }
    // Few pages are touched while there are few uses, and each page costs every fork.
    for (at %= N_USE_SLOTS / 32; use_slots[at]; at = (at + 1) % N_USE_SLOTS) {
        const struct sp_recorded_use * old = &record->uses[use_slots[at] - 1];
        if (old->node == node &&
            memcmp(&old->made_at, &use.made_at, TELLING_FRAMES * sizeof *use.made_at.frames) == 0) {
            return;
        }
    }
    if (sp_record_has_room(record->n_uses, SP_MAX_USES,
                           "one run makes over 65,536 different nodes at different places")) {
        record->uses[record->n_uses++] = use;
        use_slots[at] = record->n_uses;
    }
}

SP_TAKES_SHADOWS bool sp_host_note_use(const void * node, uint64_t digest) {
    sp_slots_clear(2);
    uint16_t known = is_on && digest ? *slot_of(digest) : 0;
    if (known) {
        add_use(known - 1U, node);
    }
    return is_on && !known;
}

static bool read_word(const int64_t * address, struct sp_recorded_number * word) {
    sp_term shadow = sp_hook_load(address, 0, sizeof *address, SP_ACCESS_INTEGER);
    if (sp_is_opaque(shadow) || sp_tracer.terms.nodes[shadow].parameters & sp_tracer.index) {
        return false;
    }
    *word = (struct sp_recorded_number) {*address, sp_word_fit(shadow, 64, true)};
    return !shadow || word->term;
}

SP_TAKES_SHADOWS void sp_host_note_words(const struct sp_tensor * node, const int64_t * words, size_t count) {
    static const char too_many[] = "one run has over 16,384 different nodes";
    sp_slots_clear(3);
    struct sp_record * record = sp_tracer.record;
    if (!sp_record_has_room(record->n_nodes, SP_MAX_NODES, too_many) ||
        !sp_record_has_room(record->n_words + (uint32_t) count, SP_MAX_NODE_WORDS, too_many)) {
        return;
    }
    bool has_formulas = current;
    for (size_t i = 0; has_formulas && i < count; i++) {
        has_formulas = read_word(&words[i], &record->words[record->n_words + i]);
    }
    struct sp_recorded_node recorded = {current, sp_record_text(node->op), record->n_words,
                                        has_formulas ? (uint32_t) count : 0, is_declined};
    // With no digest, only the operation is told, and once is enough.
    recorded.digest = current ? current : 2 * (uint64_t) recorded.op;
    if (*slot_of(recorded.digest)) {
        return;
    }
    if (has_scenes) {
        sp_scene_of_node(&record->scenes[record->n_nodes], node);
    }
    record->n_words += recorded.n_words;
    record->nodes[record->n_nodes++] = recorded;
    *slot_of(recorded.digest) = (uint16_t) record->n_nodes;
    add_use(record->n_nodes - 1, node->origin);
}
