#include "analyzer/prove/assignment.h"

#include "runtime/settings/native.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const struct sp_value * sp_assignment_find(const struct sp_assignment * assignment, const char * name) {
    for (size_t i = 0; i < assignment->count; i++) {
        if (sp_equal(assignment->items[i].name, name)) {
            return &assignment->items[i];
        }
    }
    return NULL;
}

struct sp_value sp_value_of_parameter(const struct sp_parameter * parameter, int64_t value) {
    assert(!parameter->labels.count || (uint64_t) value < parameter->labels.count);
    return (struct sp_value) {parameter->name, parameter->labels.count ? parameter->labels.items[value] : NULL, value};
}

struct sp_assignment sp_assignment_of(const struct sp_space * space, const struct sp_task * task,
                                      const struct sp_region * region, const struct sp_point * point) {
    const struct sp_bindings * setting = &task->settings.items[region->setting];
    struct sp_assignment assignment = {0};
    SP_EACH_BIT(index, point->given) {
        SP_PUSH(&assignment, sp_value_of_parameter(&space->parameters[index], point->values[index]));
    }
    if (region->placements) {
        SP_PUSH(&assignment, (struct sp_value) {SP_PLACEMENTS, region->placements, 0});
    }
    if (task->has_known_names || task->is_ragged) { // the others belong to another stage or subject
        return assignment;
    }
    for (unsigned i = 0; i < space->n_parameters; i++) {
        const struct sp_parameter * parameter = &space->parameters[i];
        if (!sp_assignment_find(&assignment, parameter->name)) {
            SP_PUSH(&assignment,
                    sp_value_of_parameter(
                        parameter,
                        sp_parameter_nearest(parameter, sp_bindings_get(setting, parameter->name), parameter->usual)));
        }
    }
    // Those that only code behind the failure would have asked for.
    for (size_t i = 0; i < setting->count; i++) {
        char * end = NULL;
        struct sp_value value = {setting->items[i].name, NULL, strtoll(setting->items[i].text, &end, 10)};
        value.label = end == setting->items[i].text ? sp_format("%.*s", (int) strcspn(end, ","), end) : NULL;
        if (!sp_assignment_find(&assignment, value.name)) {
            SP_PUSH(&assignment, value);
        }
    }
    return assignment;
}

const char * sp_point_text(const struct sp_assignment * point) {
    struct sp_strings entries = {0};
    for (size_t i = 0; i < point->count; i++) {
        struct sp_value value = point->items[i];
        SP_PUSH(&entries, value.label ? sp_format("%s=%s", value.name, value.label)
                                      : sp_format("%s=%" PRId64, value.name, value.number));
    }
    return sp_strings_join(&entries, ",");
}

struct sp_assignment sp_assignment_unusual(const struct sp_task * task, const struct sp_assignment * assignment) {
    struct sp_assignment unusual = {0};
    for (size_t i = 0; i < assignment->count; i++) {
        struct sp_value value = assignment->items[i];
        const char * usual = sp_bindings_get(&task->defaults, value.name);
        if (!sp_equal(value.name, SP_PLACEMENTS) &&
            !sp_equal(usual, value.label ? value.label : sp_format("%" PRId64, value.number))) {
            SP_PUSH(&unusual, value);
        }
    }
    return unusual;
}
