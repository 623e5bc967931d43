#include "tracer/nodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "runtime/ggml/words.h"
#include "runtime/harness/host.h"
#include "runtime/settings/native.h"
#include "runtime/settings/target.h"
#include "tracer/abi/api.h"
#include "tracer/record.h"
#include "tracer/scene.h"
#include "tracer/server.h"
#include "tracer/stack.h"
#include "tracer/tracer.h"
#include "tracer/word.h"

enum { N_NODE_SLOTS = 2 * SP_MAX_NODES, N_USE_SLOTS = 2 * SP_MAX_USES };
enum { TELLING_FRAMES = 6 }; // a finding's place is among them

static bool traces_backends, has_scenes, wants_graph, is_declined;
static uint64_t current;
static uint32_t latest_use;               // UINT32_MAX if the node in hand has none
static uint16_t node_slots[N_NODE_SLOTS]; // by digest: an index + 1
static uint32_t * use_slots;              // by node and place

__attribute__((constructor(102))) static void start(void) {
    traces_backends = getenv(SP_TRACED_VARIABLE);
    const char * scenes = getenv(SP_SCENES_VARIABLE);
    has_scenes = scenes;
    wants_graph = scenes && strcmp(scenes, SP_SCENES_OF_GRAPH) == 0;
    use_slots = sp_reserve(N_USE_SLOTS, sizeof *use_slots);
}

void sp_nodes_begin(uint64_t digest) {
    current = digest;
    is_declined = false;
}

uint64_t sp_nodes_digest(void) {
    return traces_backends ? current : 0;
}

bool sp_nodes_decline(void) {
    return is_declined = sp_nodes_digest() != 0;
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
            latest_use = use_slots[at] - 1;
            return;
        }
    }
    if (sp_record_has_room(record->n_uses, SP_MAX_USES,
                           "one run makes over 65,536 different nodes at different places")) {
        latest_use = record->n_uses;
        record->uses[record->n_uses++] = use;
        use_slots[at] = record->n_uses;
    }
}

SP_TAKES_SHADOWS bool sp_host_note_use(const void * node, uint64_t digest) {
    sp_slots_clear(2);
    latest_use = UINT32_MAX;
    uint16_t known = digest ? *slot_of(digest) : 0;
    if (known) {
        add_use(known - 1U, node);
    }
    return !known;
}

static bool read_word(const int64_t * address, struct sp_recorded_number * word) {
    sp_term shadow = sp_hook_load(address, 0, sizeof *address, SP_ACCESS_INTEGER);
    if (sp_is_opaque(shadow) || sp_tracer.terms.nodes[shadow].parameters & sp_tracer.index) {
        return false;
    }
    *word = (struct sp_recorded_number) {*address, sp_word_fit(shadow, 64, true)};
    return !shadow || word->term;
}

static sp_text types_of(const struct sp_tensor * node) {
    char text[SP_MAX_SOURCES * 20] = "";
    for (int i = 0, length = 0; i < SP_MAX_SOURCES; i++) {
        length +=
            node->sources[i] ? sprintf(text + length, "%s%.16s", length ? ", " : "", node->sources[i]->type.name) : 0;
    }
    return sp_record_text(text);
}

// Returns a digest of them, or 0 if a layout has no formula.
static uint64_t read_words(const int64_t * words, size_t count, struct sp_recorded_node * node) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        struct sp_recorded_number * word = &sp_tracer.record->words[node->first_word + i];
        if (!read_word(&words[i], word)) {
            if (i < SP_WORD_PARAMS || i >= SP_WORD_TENSORS) {
                return 0;
            }
            *word = (struct sp_recorded_number) {words[i], 0};
            node->free_params |= 1U << (i - SP_WORD_PARAMS);
        }
        digest = sp_mix_word(sp_mix_word(digest, (uint64_t) word->value), word->term);
    }
    node->n_words = (uint32_t) count;
    return sp_mix_word(digest, node->free_params);
}

SP_TAKES_SHADOWS void sp_host_note_words(const struct sp_visit * visit, const int64_t * words, size_t count) {
    static const char too_many[] = "one run has over 16,384 different nodes";
    sp_slots_clear(3);
    struct sp_record * record = sp_tracer.record;
    if (!sp_record_has_room(record->n_nodes, SP_MAX_NODES, too_many) ||
        !sp_record_has_room(record->n_words + (uint32_t) count, SP_MAX_NODE_WORDS, too_many)) {
        return;
    }
    struct sp_recorded_node recorded = {.op = sp_record_text(visit->node->op),
                                        .types = visit->computes ? types_of(visit->node) : 0,
                                        .first_word = record->n_words,
                                        .type_size = (uint32_t) visit->node->type.size,
                                        .block = (uint32_t) visit->node->type.block,
                                        .computes = visit->computes,
                                        .is_declined = is_declined};
    uint64_t of_words = read_words(words, count, &recorded);
    // With no words, only the operation is told, and once is enough.
    recorded.digest = current ? current : of_words ? of_words : 2 * (uint64_t) recorded.op;
    uint16_t * slot = slot_of(recorded.digest);
    if (!*slot) {
        if (has_scenes && !wants_graph) {
            sp_scene_of_node(&record->scenes[record->n_scenes++], visit->node);
        }
        record->n_words += recorded.n_words;
        record->nodes[record->n_nodes++] = recorded;
        *slot = (uint16_t) record->n_nodes;
    }
    add_use(*slot - 1U, visit->node->origin);
}

SP_TAKES_SHADOWS void sp_host_note_edges(const void * const * pairs, size_t count, enum sp_graph_position position,
                                         bool is_output) {
    static const char too_many[] = "the graphs of one run have over 524,288 nodes";
    sp_slots_clear(4);
    struct sp_record * record = sp_tracer.record;
    if (sp_record_has_room(record->n_links, SP_MAX_LINKS, too_many) &&
        sp_record_has_room(record->n_edges + (uint32_t) count, SP_MAX_EDGES, too_many)) {
        record->links[record->n_links++] = (struct sp_recorded_link) {
            latest_use, record->n_edges, (uint32_t) count, position != SP_FOLLOWS, is_output, position == SP_RESUMES};
        memcpy(record->edges + record->n_edges, (const void *) pairs, count * sizeof *record->edges);
        record->n_edges += (uint32_t) count;
    }
}

SP_TAKES_SHADOWS const char * sp_host_placements(void) {
    sp_slots_clear(0);
    const char * text = sp_server_request_for(SP_PLACEMENTS).value;
    sp_tracer.record->placements = sp_record_text(text);
    return text;
}

SP_TAKES_SHADOWS void sp_host_note_question(uint64_t digest, const char * topic, bool answer) {
    sp_slots_clear(3);
    struct sp_record * record = sp_tracer.record;
    uint16_t known = digest ? *slot_of(digest) : 0;
    if (!known) {
        sp_record_note(SP_NOTE_ASSUMED, "the rule book answers sp_backend_takes for a node that is in no graph");
    }
    for (uint32_t i = 0; i < record->n_questions; i++) {
        known = record->questions[i].node + 1 == known ? 0 : known;
    }
    if (known && sp_record_has_room(record->n_questions, SP_MAX_QUESTIONS, "one run asks where over 256 nodes go")) {
        record->questions[record->n_questions++] =
            (struct sp_recorded_question) {known - 1U, record->n_steps, sp_record_text(topic), answer};
    }
}

SP_TAKES_SHADOWS uint32_t sp_trace_latest_use(void) {
    sp_slots_clear(0);
    return latest_use;
}

SP_TAKES_SHADOWS bool sp_trace_wants_graph(void) {
    sp_slots_clear(0);
    return wants_graph;
}

SP_TAKES_SHADOWS void sp_trace_add_to_graph(const struct sp_tensor * node, size_t index) {
    sp_slots_clear(2);
    struct sp_record * record = sp_tracer.record;
    record->n_scenes = index ? record->n_scenes : 0;
    if (sp_record_has_room(record->n_scenes, SP_MAX_NODES, "the graph has over 16,384 nodes")) {
        record->scenes[record->n_scenes].n_tensors = 0;
        sp_scene_of_node(&record->scenes[record->n_scenes++], node);
    }
}
