#include "analyzer/amend/amendment.h"

#include <string.h>

static bool has_room(struct sp_amendment * amendment, size_t count, size_t more, size_t limit) {
    amendment->is_full |= count + more > limit;
    return count + more <= limit;
}

sp_text sp_amend_text(struct sp_amendment * amendment, const char * text) {
    struct sp_record * record = amendment->record;
    size_t size = strlen(text) + 1;
    if (!has_room(amendment, record->n_text, size, SP_MAX_TEXT)) {
        return 0;
    }
    memcpy(record->text + record->n_text, text, size);
    record->n_text += (uint32_t) size;
    return record->n_text - (uint32_t) size;
}

static sp_term export_term(struct sp_amendment * amendment, sp_term term) {
    struct sp_record * record = amendment->record;
    uintptr_t known = term ? (uintptr_t) sp_map_get(&amendment->exported, term) : 0;
    struct sp_recorded_term copy = {amendment->space->terms.nodes[term], record->n_addends};
    if (!term || known || !has_room(amendment, record->n_addends, copy.node.n_addends, SP_MAX_EXPORTED)) {
        return (sp_term) known;
    }
    record->n_addends += copy.node.n_addends;
    for (size_t i = 0; i < SP_COUNT(copy.node.operands); i++) {
        copy.node.operands[i] = export_term(amendment, copy.node.operands[i]);
    }
    for (size_t i = 0; i < copy.node.n_addends; i++) {
        struct sp_addend addend = copy.node.addends[i];
        record->addends[copy.first_addend + i] =
            (struct sp_addend) {addend.coefficient, export_term(amendment, addend.monomial)};
    }
    for (uint32_t i = 0; copy.node.kind == SP_TERM_PARAMETER && i < record->n_parameters; i++) {
        copy.node.constant =
            amendment->import->parameters[i] == amendment->space->terms.nodes[term].constant ? i : copy.node.constant;
    }
    if (amendment->is_full || !has_room(amendment, record->n_terms, 1, SP_MAX_EXPORTED)) {
        return 0;
    }
    record->terms[record->n_terms] = copy;
    sp_map_put(&amendment->exported, term, (void *) (uintptr_t) record->n_terms);
    return record->n_terms++;
}

struct sp_literal sp_amend_literal(struct sp_amendment * amendment, struct sp_literal literal) {
    literal.term = export_term(amendment, literal.term);
    return literal;
}

struct sp_literal sp_amend_step(struct sp_amendment * amendment, struct sp_literal literal,
                                const struct sp_stack * stack) {
    struct sp_record * record = amendment->record;
    literal = sp_amend_literal(amendment, literal);
    if (literal.term && has_room(amendment, record->n_steps, 1, SP_MAX_STEPS)) {
        record->steps[record->n_steps++] = (struct sp_recorded_step) {.literal = literal, .stack = *stack};
    }
    return literal;
}

void sp_amend_note(struct sp_amendment * amendment, enum sp_note_kind kind, const char * text) {
    struct sp_record * record = amendment->record;
    for (uint32_t i = 0; i < record->n_notes; i++) {
        if (record->notes[i].kind == kind && sp_equal(record->text + record->notes[i].text, text)) {
            return;
        }
    }
    if (has_room(amendment, record->n_notes, 1, SP_MAX_NOTES)) {
        record->notes[record->n_notes++] = (struct sp_recorded_note) {kind, sp_amend_text(amendment, text)};
    }
}

struct sp_recorded_violation * sp_amend_violation(struct sp_amendment * amendment) {
    struct sp_record * record = amendment->record;
    if (!has_room(amendment, record->n_violations, 1, SP_MAX_VIOLATIONS)) {
        return NULL;
    }
    return memset(&record->violations[record->n_violations++], 0, sizeof *record->violations);
}

void sp_amendment_close(struct sp_amendment * amendment) {
    sp_map_clear(&amendment->exported);
    if (amendment->is_full) {
        amendment->record->outcome = SP_OUTCOME_UNDECIDED;
        amendment->record->message = 0;
    }
}
