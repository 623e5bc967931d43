// Runs a check's harness natively at seeded random points of its settings, and prints those that fail as JSON.
// A trace of each setting lists the parameters, and is not timed. No region is looked at.
#include "analyzer/run/replay.h"
#include "base/json.h"
#include "base/random.h"
#include "bench/planned.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct parameters SP_LIST(struct sp_parameter);

struct sampling {
    const struct sp_task * task;
    struct parameters * asked; // for each setting
    struct sp_program native;
    double deadline;
    bool stops_at_first;
    atomic_size_t next, n_passed;
    pthread_mutex_t lock;
    json_t * failures;
};

static struct parameters parameters_of(const struct sp_record * record) {
    struct parameters parameters = {0};
    for (const struct sp_recorded_parameter * next = record->parameters;
         next < record->parameters + record->n_parameters; next++) {
        struct sp_parameter parameter = {.name = sp_format("%s", record->text + next->name),
                                         .range = {next->lo, next->hi}};
        for (const char * label = record->text + next->labels; parameter.labels.count < next->n_labels;
             label += strlen(label) + 1) {
            SP_PUSH(&parameter.labels, sp_format("%s", label));
        }
        SP_PUSH(&parameters, parameter);
    }
    return parameters;
}

// Half the numbers are uniform, and half are as often small as large.
static char * draw_point(const struct sampling * sampling, uint64_t seed) {
    size_t setting = seed % sampling->task->settings.count;
    const struct parameters * asked = &sampling->asked[setting];
    char * point = sp_format("%s", "");
    for (const struct sp_parameter * parameter = asked->items; parameter < asked->items + asked->count; parameter++) {
        uint64_t width = (uint64_t) (parameter->range.hi - parameter->range.lo);
        if (width && !parameter->labels.count && sp_random(&seed) % 2) {
            width >>= sp_random(&seed) % (uint64_t) (64 - __builtin_clzll(width));
        }
        int64_t value = sp_parameter_nearest(
            parameter, sp_bindings_get(&sampling->task->settings.items[setting], parameter->name),
            sp_random_between(&seed, (int64_t) parameter->range.lo, (int64_t) (parameter->range.lo + width)));
        sp_append(&point, "%s%s=%s", *point ? "," : "", parameter->name, sp_value_text(parameter, value));
    }
    return point;
}

static void * work(void * context) {
    struct sampling * sampling = context;
    for (bool goes_on = true; goes_on && sp_seconds() < sampling->deadline;) {
        char * point = draw_point(sampling, sampling->next++);
        struct sp_error error = {0};
        struct sp_replayed run = sp_replay_ending(&sampling->native, point, sampling->deadline - sp_seconds(), &error);
        exit_on_error(&error);
        sampling->n_passed += run.ending == SP_ENDING_PASSES;
        pthread_mutex_lock(&sampling->lock);
        if (run.ending == SP_ENDING_FAILS) {
            json_array_append_new(sampling->failures, json_pack("{s:o, s:o}", "point", sp_json_text(point), "message",
                                                                sp_json_text(run.last_words)));
        }
        goes_on = !sampling->stops_at_first || !json_array_size(sampling->failures);
        pthread_mutex_unlock(&sampling->lock);
    }
    return NULL;
}

int main(int argc, const char ** argv) {
    double seconds = 0;
    if (argc < 4 || !sp_strings_contain(SP_STRINGS("first", "all"), argv[1]) || !sp_parse_seconds(argv[2], &seconds)) {
        exit_on_error(&(struct sp_error) {"usage: sample first|all SECONDS OPTIONS-OF-CHECK..."});
    }
    struct planned * planned = planned_open(argv + 3);
    struct sampling sampling = {.task = &planned->plan.task,
                                .asked = sp_allocate(planned->plan.task.settings.count, sizeof *sampling.asked),
                                .stops_at_first = sp_equal(argv[1], "first"),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .failures = json_array()};
    for (size_t i = 0; i < sampling.task->settings.count; i++) {
        sampling.asked[i] = parameters_of(planned_trace(planned, i));
    }
    sp_runner_close(&planned->runner);
    struct sp_error error = {0};
    sp_program_build(&planned->plan.recipe, false, &sampling.native, &error);
    exit_on_error(&error);
    sampling.deadline = sp_seconds() + seconds;
    sp_run_on_all_cores(work, &sampling);
    return json_dumpf(json_pack("{s:I, s:I, s:o}", "runs", (json_int_t) sampling.next, "passed",
                                (json_int_t) sampling.n_passed, "failures", sampling.failures),
                      stdout, 0) != 0;
}
