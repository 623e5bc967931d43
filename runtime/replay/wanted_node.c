// What a native run does with its nodes. It shows that it builds the very one on which a trace of a backend failed.
#include <stdlib.h>

#include "runtime/harness/host.h"
#include "runtime/replay/point.h"
#include "runtime/settings/native.h"

bool sp_host_note_use(const void * node, uint64_t digest) {
    (void) node;
    (void) digest;
    return getenv(SP_WANTED_NODE_VARIABLE);
}

void sp_host_note_words(const struct sp_visit * visit, const int64_t * words, size_t count) {
    const struct sp_tensor * node = visit->node;
    char * wanted = getenv(SP_WANTED_NODE_VARIABLE);
    size_t same = 0;
    while (wanted && *wanted && same < count && strtoll(wanted, &wanted, 10) == words[same]) {
        same++;
    }
    if (same == count && wanted && !*wanted) {
        sp_host_report(&(struct sp_violation) {.message = "",
                                               .roles = {{"result", node}},
                                               .project_id = getenv(SP_WANTED_RULE_VARIABLE)},
                       node);
    }
}

void sp_host_note_edges(const void * const * pairs, size_t count, enum sp_graph_position position, bool is_output) {
    (void) pairs;
    (void) count;
    (void) position;
    (void) is_output;
}

const char * sp_host_placements(void) {
    const char * text = sp_point_entry(SP_PLACEMENTS);
    return text ? text : "";
}

void sp_host_note_question(uint64_t digest, const char * topic, bool answer) {
    (void) digest;
    (void) topic;
    (void) answer;
}
