#include "analyzer/prove/worklist.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// In one group, before the others get their turn. Coming back costs a start of the harness.
#define SLICE_SECONDS 20.0
#define CONCRETIZED_SLICE_SECONDS 5.0

size_t sp_worklist_open_group(struct sp_worklist * worklist) {
    SP_PUSH(&worklist->groups, (struct sp_group) {0});
    return worklist->groups.count - 1;
}

void sp_worklist_add(struct sp_worklist * worklist, const struct sp_state * state) {
    assert(state->group < worklist->groups.count);
    struct sp_group * group = &worklist->groups.items[state->group];
    struct sp_queue * queue = state->concretized ? &group->concretizations : &group->branches;
    SP_PUSH(&queue->states, *state);
}

static size_t waiting(const struct sp_queue * queue) {
    return queue->states.count - queue->next;
}

static bool has_work(const struct sp_worklist * worklist, size_t index) {
    const struct sp_group * group = &worklist->groups.items[index];
    return (waiting(&group->branches) || waiting(&group->concretizations)) && group->seconds < worklist->seconds_each;
}

// New groups first, then the one that has had the least time.
static bool move(const struct sp_worklist * worklist, struct sp_worker_position * position) {
    bool found = false;
    for (size_t i = 0; i < worklist->groups.count; i++) {
        if (has_work(worklist, i) && (!found || worklist->groups.items[i].seconds < position->seconds)) {
            *position = (struct sp_worker_position) {i, worklist->groups.items[i].seconds};
            found = true;
        }
    }
    return found;
}

bool sp_worklist_take(struct sp_worklist * worklist, struct sp_worker_position * position, struct sp_state * state) {
    struct sp_group * group = &worklist->groups.items[position->group];
    double slice = fmin(waiting(&group->branches) ? SLICE_SECONDS : CONCRETIZED_SLICE_SECONDS, worklist->longest_slice);
    bool stays = has_work(worklist, position->group) && group->seconds < position->seconds + slice;
    if (!stays && !move(worklist, position)) {
        return false;
    }
    group = &worklist->groups.items[position->group];
    struct sp_queue * queue = waiting(&group->branches) ? &group->branches : &group->concretizations;
    assert(waiting(queue));
    *state = queue->states.items[queue->next++];
    return true;
}

size_t sp_worklist_count(const struct sp_worklist * worklist) {
    size_t count = 0;
    for (size_t i = 0; i < worklist->groups.count; i++) {
        count += waiting(&worklist->groups.items[i].branches) + waiting(&worklist->groups.items[i].concretizations);
    }
    return count;
}

static void abandon(struct sp_queue * queue, struct sp_exploration * exploration, struct sp_remark reason) {
    for (size_t i = queue->next; i < queue->states.count; i++) {
        sp_state_give_up(exploration, &queue->states.items[i], reason);
    }
    free(queue->states.items);
}

void sp_worklist_abandon(struct sp_worklist * worklist, struct sp_exploration * exploration, struct sp_remark reason) {
    for (size_t i = 0; i < worklist->groups.count; i++) {
        abandon(&worklist->groups.items[i].concretizations, exploration, reason);
        abandon(&worklist->groups.items[i].branches, exploration, reason);
    }
    free(worklist->groups.items);
}
