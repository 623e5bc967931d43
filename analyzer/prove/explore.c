#include "analyzer/prove/explore.h"

#include "analyzer/prove/worklist.h"
#include "analyzer/solve/search.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

struct explorer {
    const struct sp_program * program;
    const struct sp_task * task;
    struct sp_exploration * exploration;
    struct sp_error * error;
    double deadline, next_progress;
    pthread_mutex_t lock; // of all that follows, and the exploration
    pthread_cond_t changed;
    struct sp_facts facts;
    struct sp_worklist worklist;
    size_t n_busy, n_stalls;
};

static bool has_given_up(const struct explorer * explorer) {
    enum { HASTY_RUNS = 1000, HASTY_STALLS = 4 };
    return explorer->task->is_hasty &&
           (explorer->exploration->n_runs >= HASTY_RUNS || explorer->n_stalls >= HASTY_STALLS);
}

// Called with the lock held.
static bool take_state(struct explorer * explorer, struct sp_worker_position * position, struct sp_state * state) {
    while (!explorer->error->message && sp_seconds() < explorer->deadline && !has_given_up(explorer)) {
        if (sp_worklist_take(&explorer->worklist, position, state)) {
            if (!explorer->task->input && sp_seconds() > explorer->next_progress) {
                explorer->next_progress = sp_seconds() + 0.1;
                sp_progress("checking: %zu cases done, %zu to go so far", explorer->exploration->regions.count,
                            sp_worklist_count(&explorer->worklist));
            }
            explorer->n_busy++;
            return true;
        }
        if (!explorer->n_busy) {
            break;
        }
        pthread_cond_wait(&explorer->changed, &explorer->lock);
    }
    return false;
}

// A harness tends to fill arrays as long as its settings, so the same state is quicker to trace at small values.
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
static void settle(struct explorer * explorer, struct sp_searcher * searcher, struct sp_runner * runner,
                   struct sp_state * state) {
    double start = sp_seconds();
    struct sp_literals literals = sp_path_literals(state->path_condition);
    struct sp_point point = state->hint ? *state->hint : (struct sp_point) {0};
    enum sp_answer answer = sp_search(searcher, &literals, &point);
    if (answer == SP_ANSWER_FOUND) { // a concretized range is split at random, to keep its states shallow
        shrink(searcher, &literals,
               state->concretized ? searcher->space->terms.nodes[state->path_condition->literal.term].parameters : 0,
               &point);
    }
    assert(answer != SP_ANSWER_FOUND || sp_literals_hold(&searcher->evaluator, &literals, &point));
    free(literals.items);
    struct sp_error error = {0};
    double left = explorer->deadline - sp_seconds();
    bool traced =
        answer == SP_ANSWER_FOUND && left > 0 &&
        sp_trace_point(runner, searcher->space, explorer->task, &explorer->task->settings.items[state->setting], &point,
                       left < SP_TRACE_SECONDS ? left : SP_TRACE_SECONDS, &error);
    // A run that had little time is no sign of a hang.
    if (traced && sp_seconds() >= explorer->deadline && left < explorer->task->timeout / 2 &&
        runner->record->outcome == SP_OUTCOME_UNDECIDED) {
        traced = false;
        left = 0;
    }
    pthread_mutex_lock(&explorer->lock);
    struct sp_states rest = {0};
    if (state->group) {
        explorer->worklist.groups.items[state->group].seconds += sp_seconds() - start;
    }
    if (traced) {
        state->group = state->group ? state->group : sp_worklist_open_group(&explorer->worklist);
        sp_state_absorb(explorer->exploration, &explorer->facts, state, &point, runner, &rest, &error);
    } else if (answer != SP_ANSWER_NONE) {
        explorer->n_stalls++;
        sp_state_give_up(explorer->exploration, state,
                         left > 0 ? SP_REMARK(SOLVER_STALLED, NULL) : SP_REMARK(OUT_OF_TIME, NULL));
    }
    for (size_t i = 0; i < rest.count; i++) {
        sp_worklist_add(&explorer->worklist, &rest.items[i]);
    }
    free(rest.items);
    if (error.message) {
        sp_fail(explorer->error, "%s", error.message);
    }
}

// These two are called with the lock held.
static struct sp_runner * take_runner(struct explorer * explorer) {
    struct sp_spare_runners * spares = explorer->task->spares;
    if (spares && spares->count) {
        return spares->items[--spares->count];
    }
    struct sp_runner * runner = sp_allocate(1, sizeof *runner);
    if (!sp_runner_open(runner, explorer->program, explorer->error)) {
        free(runner);
        return NULL;
    }
    return runner;
}

static void return_runner(struct explorer * explorer, struct sp_runner * runner) {
    if (explorer->task->dependencies) {
        sp_dependencies_add(explorer->task->dependencies, &runner->record->inputs);
    }
    if (explorer->task->spares) {
        SP_PUSH(explorer->task->spares, runner);
    } else {
        sp_runner_close(runner);
        free(runner);
    }
}

static void * work(void * context) {
    struct explorer * explorer = context;
    struct sp_searcher searcher;
    sp_searcher_init(&searcher, &explorer->exploration->space, &explorer->exploration->conflicts, explorer->deadline);
    searcher.is_hasty = explorer->task->is_hasty;
    pthread_mutex_lock(&explorer->lock);
    struct sp_runner * runner = take_runner(explorer);
    if (runner) {
        struct sp_worker_position position = {0};
        for (struct sp_state state; take_state(explorer, &position, &state);) {
            pthread_mutex_unlock(&explorer->lock);
            settle(explorer, &searcher, runner, &state);
            position.group = state.group;
            assert(explorer->n_busy > 0);
            explorer->n_busy--;
            pthread_cond_broadcast(&explorer->changed);
        }
        return_runner(explorer, runner);
    }
    explorer->exploration->n_solver_calls += searcher.solver.n_calls;
    pthread_mutex_unlock(&explorer->lock);
    sp_searcher_close(&searcher);
    return NULL;
}

static void work_on_all_cores(void * explorer) {
    sp_run_on_all_cores(work, explorer);
}

static void set_usual_values(struct sp_space * space, const struct sp_task * task) {
    for (unsigned i = 0; i < space->n_parameters; i++) {
        struct sp_parameter * parameter = &space->parameters[i];
        const char * usual = sp_bindings_get(&task->defaults, parameter->name);
        parameter->usual = sp_parameter_nearest(
            parameter, usual ? usual : sp_bindings_get(&task->customary, parameter->name), INT64_MIN);
    }
}

bool sp_explore(const struct sp_program * program, const struct sp_task * task, struct sp_exploration * exploration,
                struct sp_error * error) {
    *exploration = (struct sp_exploration) {
        .conflicts.lock = PTHREAD_MUTEX_INITIALIZER, .subject = task->subject, .keeps_calls = task->wants_calls};
    sp_terms_init(&exploration->space.terms);
    struct explorer explorer = {program,
                                task,
                                exploration,
                                error,
                                sp_seconds() + task->timeout,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
    sp_facts_init(&explorer.facts, &exploration->space.terms);
    explorer.worklist.seconds_each = task->timeout_each;
    explorer.worklist.longest_slice = task->timeout / (double) (2 * task->settings.count);
    sp_worklist_open_group(&explorer.worklist);
    for (size_t i = 0; i < task->settings.count; i++) {
        sp_worklist_add(&explorer.worklist, &(struct sp_state) {.setting = i});
    }
    if (task->dependencies) {
        struct sp_lookups lookups = sp_observe(work_on_all_cores, &explorer);
        sp_dependencies_add_lookups(task->dependencies, program, &lookups);
    } else {
        work_on_all_cores(&explorer);
    }
    sp_worklist_abandon(&explorer.worklist, exploration, SP_REMARK(OUT_OF_TIME, NULL));
    assert(!explorer.n_busy);
    set_usual_values(&exploration->space, task);
    sp_release(explorer.facts.facts);
    return !error->message;
}
