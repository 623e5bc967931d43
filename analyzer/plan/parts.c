#include "analyzer/plan/parts.h"

#include "analyzer/plan/question.h"
#include "analyzer/plan/reuse.h"
#include "analyzer/result/points.h"
#include "base/json.h"
#include "base/process.h"

#include <assert.h>
#include <math.h>

#define LEAST_BUDGET 2.0 // in which a harness can start

struct part {
    const char * subject; // NULL if the harness has none
    struct sp_settings settings;
    struct SP_LIST(size_t) indices; // of the settings, in the whole check
    bool is_split;                  // the subject has other parts
};

struct parts SP_LIST(struct part);

struct splitting {
    const struct sp_plan * plan;
    const struct sp_program * program;
    struct sp_gate * gate;
    struct sp_strings labels;
    struct parts parts;
    struct sp_reuse reuse;
    bool has_others; // than the part in hand, here or in other shards
    double deadline, budget_deadline;
};

// With `is_forced`, the subject is checked in each setting, whatever their own.
static void add_part(struct splitting * splitting, size_t label, bool is_forced) {
    const struct sp_settings * settings = &splitting->plan->task.settings;
    struct sp_parameter choice = {
        splitting->plan->task.subject, splitting->labels, {0, (sp_int) splitting->labels.count - 1}, 0};
    struct part part = {.subject = choice.labels.count ? choice.labels.items[label] : NULL};
    for (size_t i = 0; i < settings->count; i++) {
        if (!part.subject || is_forced ||
            sp_parameter_nearest(&choice, sp_bindings_get(&settings->items[i], choice.name), (int64_t) label) ==
                (int64_t) label) {
            struct sp_bindings setting = {0};
            sp_bindings_overlay(&setting, &settings->items[i]);
            if (part.subject) {
                sp_bindings_set(&setting, choice.name, part.subject);
            }
            SP_PUSH(&part.settings, setting);
            SP_PUSH(&part.indices, i);
        }
    }
    if (part.settings.count) {
        SP_PUSH(&splitting->parts, part);
    }
}

static void add_all_parts(struct splitting * splitting) {
    for (size_t i = 0; i < splitting->labels.count || !i; i++) {
        add_part(splitting, i, false);
    }
}

static bool has_part(const struct parts * parts, const char * subject) {
    bool found = false;
    for (size_t i = 0; !found && i < parts->count; i++) {
        found = parts->items[i].subject && sp_equal(parts->items[i].subject, subject);
    }
    return found;
}

// A profile's own choice of architecture is only a default. One that the user gave is a limit.
static void add_changed_parts(struct splitting * splitting, const struct sp_selection * selection,
                              struct sp_evidence * evidence) {
    const struct sp_plan * plan = splitting->plan;
    bool is_limited = !plan->model.profile || plan->request->arch ||
                      sp_bindings_get(&plan->request->ranges, plan->task.subject) ||
                      sp_bindings_get(&plan->own_ranges, plan->task.subject);
    for (size_t i = 0; i < selection->subjects.count * splitting->labels.count; i++) {
        if (sp_equal(selection->subjects.items[i / splitting->labels.count],
                     splitting->labels.items[i % splitting->labels.count])) {
            add_part(splitting, i % splitting->labels.count, !is_limited);
        }
    }
    bool takes_usual = selection->is_shared && (is_limited || !splitting->parts.count);
    for (size_t i = 0; i < splitting->labels.count; i++) {
        const char * label = splitting->labels.items[i];
        if (takes_usual && !has_part(&splitting->parts, label)) {
            add_part(splitting, i, false);
        }
        if ((selection->is_shared || sp_strings_contain(&selection->subjects, label)) && plan->model.profile &&
            !has_part(&splitting->parts, label)) {
            SP_PUSH(&evidence->scope.left, label);
        }
    }
    if (!splitting->labels.count) {
        add_all_parts(splitting);
    }
}

static struct parts shard_of(const struct parts * all, struct sp_shard shard) {
    struct parts own = {0};
    bool by_setting = all->count < (size_t) shard.count;
    size_t number = 0;
    for (const struct part * part = all->items; part < all->items + all->count; part++) {
        for (size_t i = 0; i < (by_setting ? part->settings.count : 1); i++) {
            struct part piece = {part->subject,
                                 {part->settings.items + i, 1, 0},
                                 {part->indices.items + i, 1, 0},
                                 part->settings.count > 1};
            if (number++ % (size_t) shard.count == (size_t) shard.index - 1) {
                SP_PUSH(&own, by_setting ? piece : *part);
            }
        }
    }
    return own;
}

// The time may have run out before any run asked for the subject.
static void name_subject(const struct part * part, struct sp_evidence * evidence) {
    if (!evidence->scope.subjects.count) {
        SP_PUSH(&evidence->scope.subjects,
                (struct sp_subject) {.name = part->subject,
                                     .undecided = evidence->undecided.count ? evidence->undecided.items->reason
                                                                            : sp_quoted(NULL)});
    }
    evidence->scope.subjects.items->is_split = part->is_split;
    for (struct sp_undecided * undecided = evidence->undecided.items;
         undecided < evidence->undecided.items + evidence->undecided.count; undecided++) {
        for (size_t i = 0; i < json_array_size(undecided->points); i++) {
            json_object_update(json_object_get(json_array_get(undecided->points, i), "choices"),
                               json_object_get(sp_piece_of_subject(part->subject), "choices"));
        }
    }
}

// From the part's own terms to those of the whole check.
static void place_in_whole(const struct part * part, bool has_others, struct sp_evidence * evidence) {
    for (size_t i = 0; i < evidence->scope.settings.count; i++) {
        evidence->scope.settings.items[i].index = part->indices.items[i];
    }
    for (size_t i = 0; i < json_array_size(evidence->maps); i++) {
        json_t * setting = json_object_get(json_array_get(evidence->maps, i), "setting");
        json_integer_set(setting, (json_int_t) part->indices.items[json_integer_value(setting)]);
    }
    for (struct sp_finding * finding = evidence->findings.items;
         finding < evidence->findings.items + evidence->findings.count; finding++) {
        finding->extent.setting = part->is_split ? part->indices.items[0] + 1 : 0;
        finding->extent.subject = has_others ? part->subject : NULL;
    }
    if (part->subject) {
        name_subject(part, evidence);
    }
}

// What the budget cuts short is no news, and CI has the time.
static void leave_unfinished(const struct part * part, struct sp_evidence * own, struct sp_evidence * whole) {
    size_t kept = 0;
    for (size_t i = 0; i < own->undecided.count; i++) {
        if (own->undecided.items[i].reason.kind != SP_REMARK_OUT_OF_TIME) {
            own->undecided.items[kept++] = own->undecided.items[i];
        }
    }
    if (kept < own->undecided.count && part->subject) {
        SP_PUSH(&whole->scope.left, part->subject);
    } else if (kept < own->undecided.count) {
        SP_PUSH(&whole->scope.limits, SP_REMARK(OUT_OF_BUDGET, NULL));
    }
    own->undecided.count = kept;
}

static bool prove_part(struct splitting * splitting, const struct part * part, struct sp_evidence * whole,
                       struct sp_error * error) {
    struct sp_evidence evidence = {0};
    struct sp_dependencies dependencies = {0}, *all = splitting->plan->task.dependencies;
    struct sp_task task = splitting->plan->task;
    assert(part->settings.count && part->settings.count == part->indices.count);
    task.settings = part->settings;
    task.is_part = splitting->has_others || part->is_split || splitting->plan->model.profile;
    task.labels = &splitting->labels;
    task.dependencies = &dependencies;
    task.wants_points = true; // a later baseline may ask for them
    task.timeout = fmin(splitting->deadline, splitting->budget_deadline) - sp_seconds();
    if (!sp_reuse_load(&splitting->reuse, &task, splitting->gate, &evidence)) {
        if (part->subject && whole->stats.n_parts && sp_seconds() >= splitting->budget_deadline) {
            all->is_incomplete = true;
            SP_PUSH(&whole->scope.left, part->subject);
            return true;
        }
        evidence = sp_prove(splitting->program, &task, splitting->gate, error);
        if (error->message) {
            return false;
        }
        sp_reuse_store(&splitting->reuse, &task, &evidence);
        free(dependencies.marks);
    }
    for (size_t i = 0; i < dependencies.reads.count; i++) {
        sp_strings_add_once(&all->reads, dependencies.reads.items[i]);
    }
    all->is_incomplete |= dependencies.is_incomplete || evidence.undecided.count;
    evidence.stats.n_parts = 1;
    place_in_whole(part, splitting->has_others, &evidence);
    // A check that decided nothing at all has not passed.
    if (sp_seconds() >= splitting->budget_deadline && (evidence.stats.n_regions || whole->stats.n_regions)) {
        leave_unfinished(part, &evidence, whole);
    }
    sp_evidence_merge(whole, &evidence);
    return true;
}

// Those from `first` on, for which there is no time.
static void abandon_parts(const struct splitting * splitting, size_t first, struct sp_evidence * whole) {
    struct sp_evidence rest = {0};
    struct sp_strings subjects = {0};
    json_t * points = json_array();
    for (const struct part * part = splitting->parts.items + first;
         part < splitting->parts.items + splitting->parts.count; part++) {
        json_array_append_new(points, sp_piece_of_subject(part->subject));
        if (part->subject) {
            SP_PUSH(&rest.scope.subjects, (struct sp_subject) {.name = part->subject,
                                                               .undecided = SP_REMARK(OUT_OF_TIME, NULL),
                                                               .is_split = part->is_split});
            SP_PUSH(&subjects, part->subject);
        }
    }
    if (json_array_size(points)) {
        SP_PUSH(&rest.undecided,
                (struct sp_undecided) {.part = subjects.count ? SP_REMARK(SUBJECTS, sp_strings_join(&subjects, ","))
                                                              : SP_REMARK(OTHER_SETTINGS, NULL),
                                       .reason = SP_REMARK(OUT_OF_TIME, NULL),
                                       .points = points});
        sp_evidence_merge(whole, &rest);
    }
}

static void list_parameters(const struct sp_task * task, struct sp_evidence * evidence) {
    for (size_t i = 0; !task->has_known_names && i <= task->settings.count; i++) {
        const struct sp_bindings * given = i < task->settings.count ? &task->settings.items[i] : &task->defaults;
        for (size_t j = 0; j < given->count; j++) {
            sp_strings_add_once(&evidence->scope.parameters, given->items[j].name);
        }
    }
}

struct sp_evidence sp_prove_in_parts(const struct sp_plan * plan, const struct sp_program * program,
                                     const struct sp_selection * selection, struct sp_gate * gate,
                                     struct sp_shard * shard, struct sp_error * error) {
    struct sp_evidence whole = {0};
    struct splitting splitting = {
        plan, program, gate, .deadline = sp_seconds() + plan->task.timeout,
        .budget_deadline = selection->budget > 0 ? sp_seconds() + fmax(selection->budget, LEAST_BUDGET) : INFINITY};
    if (!sp_subject_labels(program, &plan->task, &splitting.labels, error) ||
        !sp_reuse_open(&splitting.reuse, plan, program, error)) {
        return whole;
    }
    if (plan->request->changed) {
        add_changed_parts(&splitting, selection, &whole);
    } else {
        add_all_parts(&splitting);
    }
    splitting.has_others = splitting.parts.count > 1;
    if (plan->request->shard.count) {
        *shard = plan->request->shard;
        shard->question = sp_question_of_shards(plan, program, &splitting.labels);
        splitting.parts = shard_of(&splitting.parts, *shard);
    }
    list_parameters(&plan->task, &whole);
    size_t done = 0;
    for (; done < splitting.parts.count && !error->message && (!done || sp_seconds() < splitting.deadline); done++) {
        prove_part(&splitting, &splitting.parts.items[done], &whole, error);
    }
    abandon_parts(&splitting, done, &whole);
    free(splitting.parts.items);
    return whole;
}
