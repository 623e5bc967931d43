#include "analyzer/explain/description.h"

#include "analyzer/solve/formula.h"

#include <string.h>

struct reading {
    struct sp_space * space;
    struct sp_atlas * atlas;
    const struct sp_record * record;
    struct sp_import import;
};

static const char * text_of(const struct reading * reading, sp_text text) {
    return sp_format("%s", reading->record->text + text);
}

static struct sp_size size_of(const struct reading * reading, struct sp_recorded_number number) {
    sp_term term = reading->import.terms[number.term];
    return (struct sp_size) {
        number.value, reading->space->terms.nodes[term].parameters ? sp_formula_of_term(reading->space, term) : NULL};
}

static void want_makers(struct sp_atlas * atlas, const struct sp_recorded_tensor * tensors, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sp_atlas_want(atlas, &tensors[i].made_at);
    }
}

static struct sp_shown_tensors show(const struct reading * reading, const struct sp_recorded_tensor * tensors,
                                    uint32_t count) {
    struct sp_shown_tensors shown = {0};
    for (const struct sp_recorded_tensor * from = tensors; from < tensors + count; from++) {
        struct sp_shown_tensor to = {text_of(reading, from->role),
                                     text_of(reading, from->name),
                                     text_of(reading, from->op),
                                     text_of(reading, from->type),
                                     from->is_view,
                                     .offset = size_of(reading, from->offset),
                                     .made_at = sp_atlas_place(reading->atlas, &from->made_at)};
        for (size_t i = 0; i < SP_DIMS; i++) {
            to.ne[i] = size_of(reading, from->ne[i]);
            to.nb[i] = size_of(reading, from->nb[i]);
        }
        SP_PUSH(&shown, to);
    }
    return shown;
}

static struct sp_scene scene_of(const struct reading * reading, const struct sp_recorded_scene * recorded) {
    want_makers(reading->atlas, recorded->tensors, recorded->n_tensors);
    struct sp_scene scene = {.call = recorded->call ? text_of(reading, recorded->call) : NULL,
                             .tensors = show(reading, recorded->tensors, recorded->n_tensors)};
    memcpy(scene.op_params, recorded->op_params, sizeof scene.op_params);
    return scene;
}

void sp_describe_breach(struct sp_space * space, struct sp_atlas * atlas, const struct sp_record * record,
                        const struct sp_recorded_breach * breach, struct sp_finding * finding) {
    struct reading reading = {.space = space, .atlas = atlas, .record = record};
    sp_space_import(space, record, &reading.import, &(struct sp_point) {0});
    want_makers(atlas, breach->tensors, breach->n_tensors);
    sp_atlas_want(atlas, &breach->rounded_at);
    finding->scene = scene_of(&reading, breach->explains_crash ? &record->crash : &breach->scene);
    finding->tensors = show(&reading, breach->tensors, breach->n_tensors);
    finding->rounded_at = sp_atlas_trace(atlas, &breach->rounded_at);
    finding->trace = sp_atlas_trace(atlas, &breach->stack);
    finding->message = text_of(&reading, breach->message);
    finding->effect = breach->explains_crash ? SP_EFFECT_ABORTS : breach->effect;
    free(reading.import.terms);
}

void sp_describe_crash(struct sp_space * space, struct sp_atlas * atlas, const struct sp_record * record,
                       struct sp_finding * finding) {
    struct reading reading = {.space = space, .atlas = atlas, .record = record};
    sp_space_import(space, record, &reading.import, &(struct sp_point) {0});
    finding->scene = scene_of(&reading, &record->crash);
    finding->trace = sp_atlas_trace(atlas, &record->stack);
    free(reading.import.terms);
}
