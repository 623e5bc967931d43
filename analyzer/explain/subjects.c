#include "analyzer/explain/subjects.h"

static int index_of(const struct sp_space * space, const struct sp_task * task) {
    for (unsigned i = 0; task->subject && i < space->n_parameters; i++) {
        if (sp_equal(space->parameters[i].name, task->subject) && space->parameters[i].labels.count) {
            return (int) i;
        }
    }
    return -1;
}

const char * sp_subject_at(const struct sp_space * space, const struct sp_task * task, const struct sp_point * point) {
    int index = index_of(space, task);
    return index >= 0 && point->given >> index & 1 ? space->parameters[index].labels.items[point->values[index]] : NULL;
}

struct sp_literals sp_subject_focus(struct sp_exploration * exploration, const struct sp_task * task,
                                    const struct sp_point * point) {
    enum { FEW_SUBJECTS = 4 };
    struct sp_literals focus = {0};
    struct sp_strings subjects = {0};
    for (size_t i = 0; i < exploration->regions.count && subjects.count <= FEW_SUBJECTS; i++) {
        const char * subject = sp_subject_at(&exploration->space, task, &exploration->regions.items[i]->point);
        if (subject) {
            sp_strings_add_once(&subjects, subject);
        }
    }
    if (subjects.count > FEW_SUBJECTS && sp_subject_at(&exploration->space, task, point)) {
        unsigned index = (unsigned) index_of(&exploration->space, task);
        SP_PUSH(&focus, (struct sp_literal) {{point->values[index], point->values[index]},
                                             sp_term_parameter(&exploration->space.terms, index),
                                             false});
    }
    return focus;
}

// A gap that was left before the choice was made has no constraint on it, so its setting's range counts too.
static void mark_gap(const struct sp_exploration * exploration, const struct sp_task * task, const struct sp_gap * gap,
                     int index, struct sp_subject * subjects) {
    const struct sp_parameter * parameter = &exploration->space.parameters[index];
    const char * range = sp_bindings_get(&task->settings.items[gap->setting], parameter->name);
    struct sp_literals literals = sp_path_literals(gap->path_condition);
    struct sp_interval box[SP_MAX_PARAMETERS];
    bool is_bounded = sp_literals_box(&exploration->space, &literals, box) >> index & 1;
    struct sp_domain domain;
    sp_parameter_domain(parameter, range, &domain);
    for (int64_t i = is_bounded ? (int64_t) sp_int_max(box[index].lo, 0) : 0;
         i < (int64_t) parameter->labels.count && (!is_bounded || i <= box[index].hi); i++) {
        if (!subjects[i].undecided.kind && sp_domain_nearest(&domain, i) == i) {
            subjects[i].undecided = gap->reason;
        }
    }
    free(literals.items);
}

struct sp_subjects sp_subjects_describe(const struct sp_exploration * exploration, const struct sp_task * task) {
    struct sp_subjects checked = {0};
    int index = index_of(&exploration->space, task);
    if (index < 0) {
        return checked;
    }
    const struct sp_strings * labels = &exploration->space.parameters[index].labels;
    struct sp_subject * subjects = sp_allocate(labels->count, sizeof *subjects);
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->point.given >> index & 1) {
            subjects[region->point.values[index]].n_regions++;
            subjects[region->point.values[index]].builds_graph |=
                region->reached_graph && region->outcome != SP_OUTCOME_EXCLUDED;
        }
    }
    for (size_t i = 0; i < exploration->gaps.count; i++) {
        mark_gap(exploration, task, &exploration->gaps.items[i], index, subjects);
    }
    for (size_t i = 0; i < labels->count; i++) {
        struct sp_subject subject = subjects[i];
        subject.name = labels->items[i];
        if (subject.n_regions || subject.undecided.kind) {
            SP_PUSH(&checked, subject);
        }
    }
    free(subjects);
    return checked;
}
