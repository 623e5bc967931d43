// Shows that a native run builds the very node on which a trace of a backend failed.
#include <stdlib.h>

#include "runtime/harness/host.h"
#include "runtime/settings/native.h"

bool sp_host_note_use(const void * node, uint64_t digest) {
    (void) node;
    (void) digest;
    return getenv(SP_WANTED_NODE_VARIABLE);
}

void sp_host_note_words(const struct sp_tensor * node, const int64_t * words, size_t count) {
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
