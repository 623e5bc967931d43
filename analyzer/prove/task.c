#include "analyzer/prove/task.h"

#include "runtime/settings/native.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct sp_parameter_request * request_for(struct sp_parameter_requests * parameters, const char * name) {
    for (size_t i = 0; i < parameters->count; i++) {
        if (sp_equal(parameters->items[i].name, name)) {
            return &parameters->items[i];
        }
    }
    SP_PUSH(parameters, (struct sp_parameter_request) {.name = name});
    return &parameters->items[parameters->count - 1];
}

bool sp_trace_point(struct sp_runner * runner, const struct sp_space * space, const struct sp_task * task,
                    const struct sp_bindings * ranges, const struct sp_point * point, double seconds,
                    struct sp_error * error) {
    struct sp_parameter_requests parameters = {0};
    char values[SP_MAX_PARAMETERS][SP_INT_DIGITS];
    for (size_t i = 0; i < ranges->count; i++) {
        request_for(&parameters, ranges->items[i].name)->range = ranges->items[i].text;
    }
    for (size_t i = 0; i < task->defaults.count; i++) {
        request_for(&parameters, task->defaults.items[i].name)->usual = task->defaults.items[i].text;
    }
    SP_EACH_BIT(index, point->given) {
        request_for(&parameters, space->parameters[index].name)->value =
            sp_int_print(point->values[index], values[index]);
    }
    if (task->input) {
        request_for(&parameters, SP_INPUT)->value = task->input;
    }
    char *placements = NULL, *more = NULL;
    bool traced;
    do {
        traced = sp_runner_trace(runner, &parameters, seconds, error);
        more = traced && task->amender ? task->amender->amend(task->amender, runner->record, runner->wants_scenes,
                                                              sp_task_seconds(task, task->timeout))
                                       : NULL;
        if (more) {
            sp_append(&placements, "%s", more);
            request_for(&parameters, SP_PLACEMENTS)->value = placements;
        }
    } while (more);
    free(placements);
    free(parameters.items);
    return traced;
}

double sp_task_seconds(const struct sp_task * task, double most) {
    return task->deadline ? fmin(most, *task->deadline - sp_seconds()) : most;
}

bool sp_task_build_native(const struct sp_task * task, const struct sp_recipe * recipe, struct sp_program * native,
                          struct sp_error * error) {
    double start = sp_seconds();
    bool built = sp_program_build(recipe, false, native, error);
    if (task->deadline) {
        *task->deadline += sp_seconds() - start;
    }
    return built;
}

bool sp_subject_labels(const struct sp_program * program, const struct sp_task * task, struct sp_strings * labels,
                       struct sp_error * error) {
    struct sp_runner runner;
    if (!sp_runner_open(&runner, program, error)) {
        return false;
    }
    const struct sp_record * record = runner.record;
    struct sp_task plain = *task;
    plain.amender = NULL;
    if (sp_trace_point(&runner, NULL, &plain, task->settings.items, &(struct sp_point) {0}, SP_TRACE_SECONDS, error) &&
        record->outcome == SP_OUTCOME_ERROR) {
        sp_fail(error, "%s", record->text + record->message);
    }
    // Every shard must find the same labels, or some would belong to none.
    if (record->outcome == SP_OUTCOME_LOST) {
        sp_fail(error, "the harness ended without a result, so its architectures are not known");
    }
    for (const struct sp_recorded_parameter * next = record->parameters;
         next < record->parameters + record->n_parameters; next++) {
        const char * label = record->text + next->labels;
        for (uint32_t i = 0; sp_equal(record->text + next->name, task->subject) && i < next->n_labels;
             i++, label += strlen(label) + 1) {
            SP_PUSH(labels, sp_format("%s", label));
        }
    }
    sp_runner_close(&runner);
    return !error->message;
}
