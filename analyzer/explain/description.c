#include "analyzer/explain/description.h"

#include "analyzer/explain/reading.h"
#include "rules/backend.h"

#include <string.h>

static struct sp_scene scene_of(struct sp_reading * reading, const struct sp_recorded_scene * recorded) {
    struct sp_scene scene = {.call = recorded->call ? sp_reading_text(reading, recorded->call) : NULL,
                             .tensors = sp_reading_tensors(reading, recorded->tensors, recorded->n_tensors)};
    memcpy(scene.op_params, recorded->op_params, sizeof scene.op_params);
    return scene;
}

void sp_describe_violation(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                           const struct sp_recorded_violation * violation, struct sp_finding * finding) {
    struct sp_reading reading;
    sp_symbolizer_want(symbolizer, &violation->rounded_at);
    for (uint32_t i = 0; i < violation->n_tensors; i++) {
        sp_symbolizer_want(symbolizer, &violation->tensors[i].made_at);
    }
    sp_reading_open(&reading, space, symbolizer, record);
    reading.call = finding->place;
    finding->tensors = sp_reading_tensors(&reading, violation->tensors, violation->n_tensors);
    finding->definitions = sp_names_define(&reading.names);
    finding->scene = scene_of(&reading, violation->explains_crash ? &record->crash : &violation->scene);
    finding->scene.words = violation->words ? sp_reading_text(&reading, violation->words) : NULL;
    finding->rounded_at = sp_symbolize_stack(symbolizer, &violation->rounded_at);
    finding->trace = sp_symbolize_stack(symbolizer, &violation->stack);
    finding->message = sp_reading_text(&reading, violation->message);
    finding->backend = violation->digest ? sp_backends[violation->backend]->name : NULL;
    finding->effect = violation->explains_crash ? SP_EFFECT_ABORTS : violation->effect;
    sp_reading_close(&reading);
}

void sp_describe_crash(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                       struct sp_finding * finding) {
    finding->trace = sp_symbolize_stack(symbolizer, &record->stack);
    if (record->crash.call || record->crash.n_tensors) {
        struct sp_reading reading;
        sp_reading_open(&reading, space, symbolizer, record);
        finding->scene = scene_of(&reading, &record->crash);
        sp_reading_close(&reading);
    }
}
