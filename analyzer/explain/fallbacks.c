#include "analyzer/explain/fallbacks.h"

#include <string.h>

enum { MAX_TRIALS = 8 }; // for each

struct change {
    unsigned index;
    int64_t value;
    int rank;     // of its parameter
    int distance; // of the region that suggests it
};

struct changes SP_LIST(struct change);

static int compare_changes(const void * a, const void * b) {
    const struct change *x = a, *y = b;
    int order = x->rank != y->rank ? x->rank - y->rank : x->distance - y->distance;
    return order ? order : (int) y->index - (int) x->index;
}

// Each takes one value from a region that does without the fallback. The likeliest parameters come first: one
// that names a type of the node, then other choices, then numbers.
static struct changes suggest(const struct sp_exploration * exploration, const struct sp_region * from, size_t note) {
    const char * text = exploration->notes[SP_NOTE_DECLINED].items[note];
    struct changes changes = {0};
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->declined >> note & 1 || region->outcome != SP_OUTCOME_FINISHED || !region->reached_graph) {
            continue;
        }
        size_t first = changes.count;
        int distance = 0;
        SP_EACH_BIT(index, from->point.given & region->point.given) {
            if (from->point.values[index] != region->point.values[index]) {
                const struct sp_strings * labels = &exploration->space.parameters[index].labels;
                int rank = !labels->count ? 2 : !strstr(text, labels->items[from->point.values[index]]);
                distance += labels->count ? SP_MAX_PARAMETERS : 1;
                SP_PUSH(&changes, (struct change) {index, region->point.values[index], rank, 0});
            }
        }
        for (; first < changes.count; first++) {
            changes.items[first].distance = distance;
        }
    }
    SP_SORT(&changes, compare_changes);
    return changes;
}

// One that keeps the operation is the better advice.
static const char * find_remedy(const struct sp_exploration * exploration, const struct sp_task * task,
                                struct sp_runner * runner, size_t note, const char * op) {
    const struct sp_region * from = NULL;
    for (size_t i = 0; note < 64 && i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        bool is_better = !from || (from->outcome != SP_OUTCOME_FINISHED && region->outcome == SP_OUTCOME_FINISHED);
        from = region->declined >> note & 1 && is_better ? region : from;
    }
    struct changes changes = from ? suggest(exploration, from, note) : (struct changes) {0};
    struct sp_strings tried = {0};
    const char * remedy = NULL;
    bool keeps = false;
    for (size_t i = 0; !keeps && i < changes.count && tried.count < MAX_TRIALS && sp_task_seconds(task, 1) > 0; i++) {
        const struct sp_parameter * parameter = &exploration->space.parameters[changes.items[i].index];
        const char *value = sp_value_text(parameter, changes.items[i].value),
                   *text = sp_format("%s=%s", parameter->name, value);
        if (sp_equal(parameter->name, task->subject) || sp_strings_contain(&tried, text)) {
            continue;
        }
        SP_PUSH(&tried, text);
        struct sp_point point = from->point;
        struct sp_bindings ranges = {0};
        point.values[changes.items[i].index] = changes.items[i].value;
        sp_bindings_overlay(&ranges, &task->settings.items[from->setting]);
        if (parameter->labels.count) {
            sp_bindings_set(&ranges, parameter->name, value);
        }
        const struct sp_record * record = runner->record;
        if (sp_trace_point(runner, &exploration->space, task, &ranges, &point, sp_task_seconds(task, SP_TRACE_SECONDS),
                           &(struct sp_error) {0}) &&
            record->outcome == SP_OUTCOME_FINISHED && record->reached_graph && !record->n_violations &&
            !sp_record_has_note(record, SP_NOTE_DECLINED, op)) {
            keeps = sp_record_has_note(record, SP_NOTE_OPERATION, op);
            remedy = keeps || !remedy ? text : remedy;
        }
    }
    free(changes.items);
    free((void *) tried.items);
    return remedy;
}

struct sp_remarks sp_fallbacks_explain(const struct sp_exploration * exploration, const struct sp_task * task,
                                       const struct sp_program * program) {
    const struct sp_strings * notes = &exploration->notes[SP_NOTE_DECLINED];
    struct sp_remarks remarks = {0};
    struct sp_runner runner;
    if (!notes->count || !sp_runner_open(&runner, program, &(struct sp_error) {0})) {
        return remarks;
    }
    for (size_t i = 0; i < notes->count; i++) {
        char * rest = sp_format("%s", notes->items[i]);
        const char * op = strsep(&rest, "\t");
        const char * backend = strsep(&rest, "\t");
        const char * types = strsep(&rest, "\t");
        const char *node = sp_format("%s of %s%s", op, types, rest),
                   *remedy = find_remedy(exploration, task, &runner, i, op);
        sp_remarks_add_once(&remarks, remedy ? SP_REMARK(DECLINED_UNLESS, backend, node, remedy)
                                             : SP_REMARK(DECLINED, backend, node));
    }
    sp_runner_close(&runner);
    return remarks;
}
