#include "bench/planned.h"

#include "analyzer/source/cache.h"

#include <stdio.h>

void exit_on_error(const struct sp_error * error) {
    if (error->message) {
        fprintf(stderr, "error: %s\n", error->message);
        exit(SP_ERROR);
    }
}

struct planned * planned_open(const char ** words) {
    struct planned * planned = sp_allocate(1, sizeof *planned);
    struct sp_strings list = {.items = words};
    while (words[list.count]) {
        list.count++;
    }
    struct sp_error error = {0};

    struct sp_plan * plan = &planned->plan;
    const char * cache = sp_cache_open(&error);
    if (cache && sp_options_parse(SP_COMMAND_CHECK, &list, &planned->options, &error) &&
        sp_plan_make(&planned->options.request, cache, plan, &error)) {
        sp_plan_choose_rules(plan);
        if (sp_program_build(&plan->recipe, true, &planned->traced, &error)) {
            sp_runner_open(&planned->runner, &planned->traced, &error);
        }
    }
    exit_on_error(&error);
    return planned;
}

const struct sp_record * planned_trace(struct planned * planned, size_t setting) {
    struct sp_error error = {0};
    const struct sp_task * task = &planned->plan.task;
    const struct sp_record * record = planned->runner.record;
    if (sp_trace_point(&planned->runner, NULL, task, &task->settings.items[setting], &(struct sp_point) {0},
                       SP_TRACE_SECONDS, &error) &&
        record->outcome == SP_OUTCOME_ERROR) {
        sp_fail(&error, "%s", record->text + record->message);
    }
    exit_on_error(&error);
    return record;
}
