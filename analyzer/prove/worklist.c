#include "analyzer/prove/worklist.h"

#include <math.h>
#include <stdlib.h>

// In one group, before the others get their turn. Coming back costs a start of the harness.
#define TURN_SECONDS 20.0
#define PINS_TURN_SECONDS 5.0

size_t sp_agenda_open_group(struct sp_agenda * agenda) {
    SP_PUSH(&agenda->groups, (struct sp_group) {0});
    return agenda->groups.count - 1;
}

void sp_agenda_add(struct sp_agenda * agenda, const struct sp_cell * cell) {
    struct sp_group * group = &agenda->groups.items[cell->group];
    struct sp_queue * queue = cell->pin ? &group->pins : &group->branches;
    SP_PUSH(&queue->cells, *cell);
}

static size_t waiting(const struct sp_queue * queue) {
    return queue->cells.count - queue->next;
}

static bool has_work(const struct sp_agenda * agenda, size_t index) {
    const struct sp_group * group = &agenda->groups.items[index];
    return (waiting(&group->branches) || waiting(&group->pins)) && group->seconds < agenda->seconds_each;
}

// New groups first, then the one that has had the least time.
static bool move(const struct sp_agenda * agenda, struct sp_post * post) {
    bool found = false;
    for (size_t i = 0; i < agenda->groups.count; i++) {
        if (has_work(agenda, i) && (!found || agenda->groups.items[i].seconds < post->seconds)) {
            *post = (struct sp_post) {i, agenda->groups.items[i].seconds};
            found = true;
        }
    }
    return found;
}

bool sp_agenda_take(struct sp_agenda * agenda, struct sp_post * post, struct sp_cell * cell) {
    struct sp_group * group = &agenda->groups.items[post->group];
    double turn = fmin(waiting(&group->branches) ? TURN_SECONDS : PINS_TURN_SECONDS, agenda->longest_turn);
    bool stays = has_work(agenda, post->group) && group->seconds < post->seconds + turn;
    if (!stays && !move(agenda, post)) {
        return false;
    }
    group = &agenda->groups.items[post->group];
    struct sp_queue * queue = waiting(&group->branches) ? &group->branches : &group->pins;
    *cell = queue->cells.items[queue->next++];
    return true;
}

size_t sp_agenda_count(const struct sp_agenda * agenda) {
    size_t count = 0;
    for (size_t i = 0; i < agenda->groups.count; i++) {
        count += waiting(&agenda->groups.items[i].branches) + waiting(&agenda->groups.items[i].pins);
    }
    return count;
}

static void abandon(struct sp_queue * queue, struct sp_covering * covering, struct sp_remark reason) {
    for (size_t i = queue->next; i < queue->cells.count; i++) {
        sp_cell_give_up(covering, &queue->cells.items[i], reason);
    }
    free(queue->cells.items);
}

void sp_agenda_abandon(struct sp_agenda * agenda, struct sp_covering * covering, struct sp_remark reason) {
    for (size_t i = 0; i < agenda->groups.count; i++) {
        abandon(&agenda->groups.items[i].pins, covering, reason);
        abandon(&agenda->groups.items[i].branches, covering, reason);
    }
    free(agenda->groups.items);
}
