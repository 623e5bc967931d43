#include "analyzer/solve/conflicts.h"
#include <assert.h>

enum { MAX_TRIED = 256 }; // the newest

struct conflict {
    struct sp_literals literals;
    const struct conflict * older;
};

void sp_conflicts_add(struct sp_conflicts * conflicts, const struct sp_literals * conflict) {
    assert(conflict->count);
    struct conflict * added = sp_allocate(1, sizeof *added);
    added->literals = (struct sp_literals) {sp_duplicate(conflict->items, conflict->count, sizeof *conflict->items),
                                            conflict->count, conflict->count};
    pthread_mutex_lock(&conflicts->lock);
    added->older = sp_map_get(&conflicts->by_term, conflict->items[0].term);
    sp_map_put(&conflicts->by_term, conflict->items[0].term, added);
    pthread_mutex_unlock(&conflicts->lock);
}

static bool is_entailed(const struct sp_space * space, const struct sp_literals * literals,
                        const struct sp_interval * box, struct sp_literal wanted) {
    int index = sp_literal_parameter(space, wanted);
    for (size_t i = literals->count; i-- > 0;) {
        if (sp_literal_entails(literals->items[i], wanted) ||
            (index >= 0 && literals->items[i].term == wanted.term && sp_interval_contains(wanted.range, box[index]))) {
            return true;
        }
    }
    return false;
}

bool sp_conflicts_refute(struct sp_conflicts * conflicts, const struct sp_space * space,
                         const struct sp_literals * literals, const struct sp_interval * box,
                         struct sp_literal suspect) {
    pthread_mutex_lock(&conflicts->lock);
    const struct conflict * conflict = sp_map_get(&conflicts->by_term, suspect.term);
    pthread_mutex_unlock(&conflicts->lock);
    for (size_t tried = 0; conflict && tried < MAX_TRIED; conflict = conflict->older, tried++) {
        size_t entailed = 0;
        while (entailed < conflict->literals.count &&
               is_entailed(space, literals, box, conflict->literals.items[entailed])) {
            entailed++;
        }
        if (entailed == conflict->literals.count) {
            return true;
        }
    }
    return false;
}
