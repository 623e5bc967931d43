#include "analyzer/prove/cover.h"

#include "analyzer/prove/cells.h"
#include "analyzer/prove/search.h"

#include <stdlib.h>

static const char out_of_time[] = "the time ran out";

struct queue {
    struct sp_cells cells;
    size_t next;
};

struct campaign {
    const struct sp_program * program;
    const struct sp_task * task;
    struct sp_covering * covering;
    struct sp_error * error;
    double deadline, next_progress;
    pthread_mutex_t lock; // of all that follows, and the covering
    pthread_cond_t changed;
    struct sp_facts facts;
    struct queue branches, pins; // a pin may leave millions of cells, so those wait
    size_t n_busy;
};

static struct sp_wish * wish_for(struct sp_wishes * wishes, const char * name) {
    for (size_t i = 0; i < wishes->count; i++) {
        if (sp_equal(wishes->items[i].name, name)) {
            return &wishes->items[i];
        }
    }
    SP_PUSH(wishes, (struct sp_wish) {.name = name});
    return &wishes->items[wishes->count - 1];
}

bool sp_trace_point(struct sp_runner * runner, const struct sp_space * space, const struct sp_task * task,
                    const struct sp_bindings * ranges, const struct sp_point * point, double seconds,
                    struct sp_error * error) {
    struct sp_wishes wishes = {0};
    char values[SP_MAX_PARAMETERS][SP_INT_DIGITS];
    for (size_t i = 0; i < ranges->count; i++) {
        wish_for(&wishes, ranges->items[i].name)->range = ranges->items[i].text;
    }
    for (size_t i = 0; i < task->defaults.count; i++) {
        wish_for(&wishes, task->defaults.items[i].name)->usual = task->defaults.items[i].text;
    }
    SP_EACH_BIT(index, point->given) {
        wish_for(&wishes, space->parameters[index].name)->value = sp_int_print(point->values[index], values[index]);
    }
    bool traced = sp_runner_trace(runner, &wishes, seconds, error);
    free(wishes.items);
    return traced;
}

static size_t waiting(const struct queue * queue) {
    return queue->cells.count - queue->next;
}

// Called with the lock held.
static bool take_cell(struct campaign * campaign, struct sp_cell * cell) {
    while (!waiting(&campaign->branches) && !waiting(&campaign->pins) && campaign->n_busy) {
        pthread_cond_wait(&campaign->changed, &campaign->lock);
    }
    struct queue * queue = waiting(&campaign->branches) ? &campaign->branches : &campaign->pins;
    double now = sp_seconds();
    if (!waiting(queue) || campaign->error->message || now >= campaign->deadline) {
        return false;
    }
    if (now > campaign->next_progress) {
        campaign->next_progress = now + 0.1;
        sp_progress("covering: %zu regions, %zu cells left", campaign->covering->regions.count,
                    waiting(&campaign->branches) + waiting(&campaign->pins));
    }
    *cell = queue->cells.items[queue->next++];
    campaign->n_busy++;
    return true;
}

static void add_cells(struct campaign * campaign, const struct sp_cells * cells) {
    for (size_t i = 0; i < cells->count; i++) {
        struct queue * queue = cells->items[i].pin ? &campaign->pins : &campaign->branches;
        SP_PUSH(&queue->cells, cells->items[i]);
    }
}

// A harness tends to fill arrays as long as its settings, so the same cell is quicker to trace at small values.
static void shrink(struct sp_searcher * searcher, const struct sp_literals * literals, struct sp_point * point) {
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(searcher->space, literals, box);
    SP_EACH_BIT(index, mentioned) {
        int64_t found = point->values[index];
        bool holds = false;
        for (sp_int step = 1; !holds && box[index].lo + step - 1 < found; step *= 2) {
            point->values[index] = (int64_t) (box[index].lo + step - 1);
            holds = sp_literals_hold(&searcher->evaluator, literals, point);
        }
        point->values[index] = holds ? point->values[index] : found;
    }
}

// Called without the lock, and returns with it.
static void settle(struct campaign * campaign, struct sp_searcher * searcher, struct sp_runner * runner,
                   const struct sp_cell * cell) {
    struct sp_literals literals = sp_constraints_list(cell->constraints);
    struct sp_point point = cell->hint ? *cell->hint : (struct sp_point) {0};
    enum sp_answer answer = sp_search(searcher, &literals, &point);
    if (answer == SP_ANSWER_FOUND && !cell->pin) { // a pinned range is split at random, to keep its cells shallow
        shrink(searcher, &literals, &point);
    }
    free(literals.items);
    struct sp_error error = {0};
    double left = campaign->deadline - sp_seconds();
    bool traced =
        answer == SP_ANSWER_FOUND && left > 0 &&
        sp_trace_point(runner, searcher->space, campaign->task, &campaign->task->settings.items[cell->setting], &point,
                       left < SP_TRACE_SECONDS ? left : SP_TRACE_SECONDS, &error);
    // A run that had little time is no sign of a hang.
    if (traced && sp_seconds() >= campaign->deadline && left < campaign->task->timeout / 2 &&
        runner->record->outcome == SP_OUTCOME_UNDECIDED) {
        traced = false;
        left = 0;
    }
    pthread_mutex_lock(&campaign->lock);
    struct sp_cells rest = {0};
    if (traced) {
        sp_cell_absorb(campaign->covering, &campaign->facts, cell, &point, runner, &rest, &error);
    } else if (answer != SP_ANSWER_NONE) {
        sp_cell_give_up(campaign->covering, cell,
                        left > 0 ? "the solver could not tell whether any point goes the other way here" : out_of_time);
    }
    add_cells(campaign, &rest);
    free(rest.items);
    if (error.message) {
        sp_fail(campaign->error, "%s", error.message);
    }
}

static void * work(void * context) {
    struct campaign * campaign = context;
    struct sp_searcher searcher;
    struct sp_runner runner;
    sp_searcher_init(&searcher, &campaign->covering->space, &campaign->covering->conflicts, campaign->deadline);
    pthread_mutex_lock(&campaign->lock);
    if (sp_runner_open(&runner, campaign->program, campaign->error)) {
        for (struct sp_cell cell; take_cell(campaign, &cell);) {
            pthread_mutex_unlock(&campaign->lock);
            settle(campaign, &searcher, &runner, &cell);
            campaign->n_busy--;
            pthread_cond_broadcast(&campaign->changed);
        }
        sp_runner_close(&runner);
    }
    campaign->covering->n_solver_calls += searcher.solver.n_calls;
    pthread_mutex_unlock(&campaign->lock);
    sp_solver_close(&searcher.solver);
    return NULL;
}

static void abandon(struct sp_covering * covering, struct queue * queue) {
    for (size_t i = queue->next; i < queue->cells.count; i++) {
        sp_cell_give_up(covering, &queue->cells.items[i], out_of_time);
    }
    free(queue->cells.items);
}

bool sp_cover(const struct sp_program * program, const struct sp_task * task, struct sp_covering * covering,
              struct sp_error * error) {
    *covering = (struct sp_covering) {.conflicts.lock = PTHREAD_MUTEX_INITIALIZER};
    sp_terms_init(&covering->space.terms);
    struct campaign campaign = {program,
                                task,
                                covering,
                                error,
                                sp_seconds() + task->timeout,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
    sp_facts_init(&campaign.facts, &covering->space.terms);
    for (size_t i = 0; i < task->settings.count; i++) {
        SP_PUSH(&campaign.branches.cells, (struct sp_cell) {.setting = i});
    }
    sp_run_on_all_cores(work, &campaign);
    abandon(covering, &campaign.pins);
    abandon(covering, &campaign.branches);
    return !error->message;
}
