#include "analyzer/explain/reading.h"

#include "analyzer/solve/formula.h"

#include <stdlib.h>

void sp_reading_open(struct sp_reading * reading, struct sp_space * space, struct sp_symbolizer * symbolizer,
                     const struct sp_record * record) {
    struct sp_point point = {0};
    *reading = (struct sp_reading) {.space = space, .symbolizer = symbolizer, .record = record};
    sp_space_import(space, record, &reading->import, &point);
    sp_names_open(&reading->names, space, symbolizer, record, &reading->import, &point);
}

void sp_reading_close(struct sp_reading * reading) {
    sp_names_close(&reading->names);
    free(reading->import.terms);
}

const char * sp_reading_text(const struct sp_reading * reading, sp_text text) {
    return sp_format("%s", reading->record->text + text);
}

static sp_term term_of(const struct sp_reading * reading, struct sp_recorded_number number) {
    return number.term ? reading->import.terms[number.term] : sp_term_constant(&reading->space->terms, number.value);
}

static struct sp_size size_of(struct sp_reading * reading, struct sp_recorded_number number, const char * name) {
    sp_term term = term_of(reading, number);
    return (struct sp_size) {
        number.value, reading->space->terms.nodes[term].parameters ? sp_formula_of_term(reading->space, term) : NULL,
        name ? name : sp_name_formula(&reading->names, term)};
}

// A name that a tensor's own call gives comes first, and a formula can use the names of all.
struct sp_shown_tensors sp_reading_tensors(struct sp_reading * reading, const struct sp_recorded_tensor * tensors,
                                           size_t count) {
    struct sp_shown_tensors shown = {0};
    for (size_t i = 0; i < count; i++) {
        sp_symbolizer_want(reading->symbolizer, &tensors[i].made_at);
    }
    for (const struct sp_recorded_tensor * from = tensors; from < tensors + count; from++) {
        SP_PUSH(&shown,
                (struct sp_shown_tensor) {sp_reading_text(reading, from->role), sp_reading_text(reading, from->name),
                                          sp_reading_text(reading, from->op), sp_reading_text(reading, from->type),
                                          from->is_view, .made_at = sp_symbolize(reading->symbolizer, &from->made_at)});
    }
    for (size_t i = 0; i < 2 * count * SP_DIMS; i++) {
        size_t tensor = i / SP_DIMS % count;
        shown.items[tensor].ne[i % SP_DIMS].name =
            sp_name_extent(&reading->names, term_of(reading, tensors[tensor].ne[i % SP_DIMS]),
                           shown.items[tensor].made_at.file ? shown.items[tensor].made_at : reading->call, i % SP_DIMS,
                           i >= count * SP_DIMS);
    }
    for (size_t i = 0; i < count; i++) {
        struct sp_shown_tensor * to = &shown.items[i];
        to->offset = size_of(reading, tensors[i].offset, NULL);
        for (size_t j = 0; j < SP_DIMS; j++) {
            to->ne[j] = size_of(reading, tensors[i].ne[j], to->ne[j].name);
            to->nb[j] = size_of(reading, tensors[i].nb[j], NULL);
        }
    }
    return shown;
}
