#include "analyzer/explain/description.h"

#include "rules/backend.h"

#include "analyzer/solve/formula.h"

#include <string.h>

struct reading {
    struct sp_space * space;
    struct sp_symbolizer * symbolizer;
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

static void want_makers(struct sp_symbolizer * symbolizer, const struct sp_recorded_tensor * tensors, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sp_symbolizer_want(symbolizer, &tensors[i].made_at);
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
                                     .made_at = sp_symbolize(reading->symbolizer, &from->made_at)};
        for (size_t i = 0; i < SP_DIMS; i++) {
            to.ne[i] = size_of(reading, from->ne[i]);
            to.nb[i] = size_of(reading, from->nb[i]);
        }
        SP_PUSH(&shown, to);
    }
    return shown;
}

static struct sp_scene scene_of(const struct reading * reading, const struct sp_recorded_scene * recorded) {
    want_makers(reading->symbolizer, recorded->tensors, recorded->n_tensors);
    struct sp_scene scene = {.call = recorded->call ? text_of(reading, recorded->call) : NULL,
                             .tensors = show(reading, recorded->tensors, recorded->n_tensors)};
    memcpy(scene.op_params, recorded->op_params, sizeof scene.op_params);
    return scene;
}

void sp_describe_violation(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                           const struct sp_recorded_violation * violation, struct sp_finding * finding) {
    struct reading reading = {.space = space, .symbolizer = symbolizer, .record = record};
    sp_space_import(space, record, &reading.import, &(struct sp_point) {0});
    want_makers(symbolizer, violation->tensors, violation->n_tensors);
    sp_symbolizer_want(symbolizer, &violation->rounded_at);
    finding->scene = scene_of(&reading, violation->explains_crash ? &record->crash : &violation->scene);
    finding->scene.words = violation->words ? text_of(&reading, violation->words) : NULL;
    finding->tensors = show(&reading, violation->tensors, violation->n_tensors);
    finding->rounded_at = sp_symbolize_stack(symbolizer, &violation->rounded_at);
    finding->trace = sp_symbolize_stack(symbolizer, &violation->stack);
    finding->message = text_of(&reading, violation->message);
    finding->backend = violation->digest ? sp_backends[violation->backend]->name : NULL;
    finding->effect = violation->explains_crash ? SP_EFFECT_ABORTS : violation->effect;
    free(reading.import.terms);
}

void sp_describe_crash(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                       struct sp_finding * finding) {
    struct reading reading = {.space = space, .symbolizer = symbolizer, .record = record};
    sp_space_import(space, record, &reading.import, &(struct sp_point) {0});
    finding->scene = scene_of(&reading, &record->crash);
    finding->trace = sp_symbolize_stack(symbolizer, &record->stack);
    free(reading.import.terms);
}
