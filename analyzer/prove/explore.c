#include "analyzer/prove/explore.h"

#include "analyzer/prove/worklist.h"
#include "analyzer/solve/search.h"

#include <math.h>
#include <stdlib.h>

struct campaign {
    const struct sp_program * program;
    const struct sp_task * task;
    struct sp_covering * covering;
    struct sp_error * error;
    double deadline, next_progress;
    pthread_mutex_t lock; // of all that follows, and the covering
    pthread_cond_t changed;
    struct sp_facts facts;
    struct sp_agenda agenda;
    size_t n_busy;
};

// Called with the lock held.
static bool take_cell(struct campaign * campaign, struct sp_post * post, struct sp_cell * cell) {
    while (!campaign->error->message && sp_seconds() < campaign->deadline) {
        if (sp_agenda_take(&campaign->agenda, post, cell)) {
            if (sp_seconds() > campaign->next_progress) {
                campaign->next_progress = sp_seconds() + 0.1;
                sp_progress("covering: %zu regions, %zu cells left", campaign->covering->regions.count,
                            sp_agenda_count(&campaign->agenda));
            }
            campaign->n_busy++;
            return true;
        }
        if (!campaign->n_busy) {
            break;
        }
        pthread_cond_wait(&campaign->changed, &campaign->lock);
    }
    return false;
}

// A harness tends to fill arrays as long as its settings, so the same cell is quicker to trace at small values.
static void shrink(struct sp_searcher * searcher, const struct sp_literals * literals, uint64_t kept,
                   struct sp_point * point) {
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(searcher->space, literals, box);
    SP_EACH_BIT(index, mentioned & ~kept) {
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
                   struct sp_cell * cell) {
    double start = sp_seconds();
    struct sp_literals literals = sp_constraints_list(cell->constraints);
    struct sp_point point = cell->hint ? *cell->hint : (struct sp_point) {0};
    enum sp_answer answer = sp_search(searcher, &literals, &point);
    if (answer == SP_ANSWER_FOUND) { // a pinned range is split at random, to keep its cells shallow
        shrink(searcher, &literals,
               cell->pin ? searcher->space->terms.nodes[cell->constraints->literal.term].parameters : 0, &point);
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
    if (cell->group) {
        campaign->agenda.groups.items[cell->group].seconds += sp_seconds() - start;
    }
    if (traced) {
        cell->group = cell->group ? cell->group : sp_agenda_open_group(&campaign->agenda);
        sp_cell_absorb(campaign->covering, &campaign->facts, cell, &point, runner, &rest, &error);
    } else if (answer != SP_ANSWER_NONE) {
        sp_cell_give_up(campaign->covering, cell,
                        left > 0 ? SP_REMARK(SOLVER_STALLED, NULL) : SP_REMARK(OUT_OF_TIME, NULL));
    }
    for (size_t i = 0; i < rest.count; i++) {
        sp_agenda_add(&campaign->agenda, &rest.items[i]);
    }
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
        struct sp_post post = {0};
        for (struct sp_cell cell; take_cell(campaign, &post, &cell);) {
            pthread_mutex_unlock(&campaign->lock);
            settle(campaign, &searcher, &runner, &cell);
            post.group = cell.group;
            campaign->n_busy--;
            pthread_cond_broadcast(&campaign->changed);
        }
        if (campaign->task->dependencies) {
            sp_dependencies_add(campaign->task->dependencies, &runner.record->inputs);
        }
        sp_runner_close(&runner);
    }
    campaign->covering->n_solver_calls += searcher.solver.n_calls;
    pthread_mutex_unlock(&campaign->lock);
    sp_solver_close(&searcher.solver);
    return NULL;
}

static void work_on_all_cores(void * campaign) {
    sp_run_on_all_cores(work, campaign);
}

static void set_usual_values(struct sp_space * space, const struct sp_task * task) {
    for (unsigned i = 0; i < space->n_parameters; i++) {
        struct sp_parameter * parameter = &space->parameters[i];
        const char * usual = sp_bindings_get(&task->defaults, parameter->name);
        parameter->usual = sp_parameter_nearest(
            parameter, usual ? usual : sp_bindings_get(&task->customary, parameter->name), INT64_MIN);
    }
}

bool sp_cover(const struct sp_program * program, const struct sp_task * task, struct sp_covering * covering,
              struct sp_error * error) {
    *covering = (struct sp_covering) {.conflicts.lock = PTHREAD_MUTEX_INITIALIZER, .keeps_calls = task->wants_calls};
    sp_terms_init(&covering->space.terms);
    struct campaign campaign = {program,
                                task,
                                covering,
                                error,
                                sp_seconds() + task->timeout,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
    sp_facts_init(&campaign.facts, &covering->space.terms);
    campaign.agenda.seconds_each = task->timeout_each;
    campaign.agenda.longest_turn = task->timeout / (double) (2 * task->settings.count);
    sp_agenda_open_group(&campaign.agenda);
    for (size_t i = 0; i < task->settings.count; i++) {
        sp_agenda_add(&campaign.agenda, &(struct sp_cell) {.setting = i});
    }
    if (task->dependencies) {
        struct sp_lookups lookups = sp_observe(work_on_all_cores, &campaign);
        sp_dependencies_add_lookups(task->dependencies, program, &lookups);
    } else {
        work_on_all_cores(&campaign);
    }
    sp_agenda_abandon(&campaign.agenda, covering, SP_REMARK(OUT_OF_TIME, NULL));
    set_usual_values(&covering->space, task);
    return !error->message;
}
