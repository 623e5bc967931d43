#include "analyzer/gate/growth.h"

#include "analyzer/result/points.h"
#include "analyzer/solve/search.h"
#include "analyzer/solve/term_json.h"
#include "base/json.h"
#include "base/process.h"

#include <inttypes.h>
#include <math.h>

#define COMPARISON_SECONDS 20.0

struct pieces SP_LIST(const json_t *);
struct shapes SP_LIST(struct sp_literals);

struct comparison {
    struct sp_space space;
    struct sp_conflicts conflicts;
    struct sp_searcher searcher;
    struct sp_map imported; // literals, by the address of their JSON
    const struct sp_known_points * known;
    const json_t * piece;
    struct sp_point point;
    bool is_stalled;
    char * example;
};

static struct sp_literals literals_of(struct comparison * comparison, const json_t * piece) {
    struct sp_literals literals = {0};
    const json_t * where = json_object_get(piece, "where");
    for (size_t i = 0; i < json_array_size(where); i++) {
        const json_t * condition = json_array_get(where, i);
        struct sp_literal * literal = sp_map_get(&comparison->imported, (uintptr_t) condition);
        if (!literal) {
            literal = sp_allocate(1, sizeof *literal);
            *literal = sp_condition_import(&comparison->space, condition);
            sp_map_put(&comparison->imported, (uintptr_t) condition, literal);
        }
        comparison->is_stalled |= !literal->term;
        SP_PUSH(&literals, *literal);
    }
    return literals;
}

static bool entails(const struct sp_literals * state, const struct sp_literal * literals, size_t count) {
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        all = false;
        for (size_t j = 0; !all && j < state->count; j++) {
            all = sp_literal_entails(state->items[j], literals[i]);
        }
    }
    return all;
}

// As in an exploration: a known shape that has one point of the state leaves smaller states around it.
static bool escapes(struct comparison * comparison, struct sp_literals * state, const struct shapes * shapes) {
    for (size_t i = 0; i < shapes->count; i++) {
        if (entails(state, shapes->items[i].items, shapes->items[i].count)) {
            return false;
        }
    }
    enum sp_answer answer = sp_seconds() < comparison->searcher.deadline
                                ? sp_search(&comparison->searcher, state, &comparison->point)
                                : SP_ANSWER_STALLED;
    if (answer != SP_ANSWER_FOUND) {
        return comparison->is_stalled = answer == SP_ANSWER_STALLED;
    }
    size_t at = 0, size = state->count;
    while (at < shapes->count &&
           !sp_literals_hold(&comparison->searcher.evaluator, &shapes->items[at], &comparison->point)) {
        at++;
    }
    bool escaped = at == shapes->count;
    for (size_t i = 0; !escaped && i < shapes->items[at].count; i++) {
        struct sp_literal literal = shapes->items[at].items[i];
        if (!entails(state, &literal, 1)) {
            SP_PUSH(state, sp_literal_negate(literal));
            escaped = escapes(comparison, state, shapes);
            state->items[state->count - 1] = literal;
        }
    }
    state->count = size;
    return escaped;
}

// A piece that does not name a choice has all its labels, which one that names it cannot be shown to cover.
static bool names_no_more(const json_t * candidate, const json_t * piece) {
    json_t * choices = json_object_get(candidate, "choices");
    bool no_more = true;
    for (void * at = json_object_iter(choices); at; at = json_object_iter_next(choices, at)) {
        no_more &= json_object_get(json_object_get(piece, "choices"), json_object_iter_key(at)) != NULL;
    }
    return no_more;
}

static bool numbers_escape(struct comparison * comparison, const struct pieces * candidates) {
    struct shapes shapes = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        if (names_no_more(candidates->items[i], comparison->piece)) {
            SP_PUSH(&shapes, literals_of(comparison, candidates->items[i]));
        }
    }
    struct sp_literals state = literals_of(comparison, comparison->piece);
    bool escaped = comparison->is_stalled || escapes(comparison, &state, &shapes);
    SP_EACH_BIT(index, escaped ? comparison->point.given : 0) {
        sp_append(&comparison->example, " %s=%" PRId64, comparison->space.parameters[index].name,
                  comparison->point.values[index]);
    }
    for (size_t i = 0; i < shapes.count; i++) {
        free(shapes.items[i].items);
    }
    free(shapes.items);
    free(state.items);
    return escaped;
}

// Goes through the labels of `choice` and of those after it.
static bool choices_escape(struct comparison * comparison, void * choice, const struct pieces * candidates) {
    if (!choice) {
        return numbers_escape(comparison, candidates);
    }
    const char * name = json_object_iter_key(choice);
    const json_t * labels = json_object_iter_value(choice);
    void * next = json_object_iter_next(json_object_get(comparison->piece, "choices"), choice);
    if (sp_equal(name, SP_SUBJECT)) {
        return choices_escape(comparison, next, candidates);
    }
    bool escaped = false;
    for (size_t i = 0; !escaped && i < json_array_size(labels); i++) {
        struct pieces kept = {0};
        for (size_t j = 0; j < candidates->count; j++) {
            if (sp_piece_allows(candidates->items[j], name, json_array_get(labels, i))) {
                SP_PUSH(&kept, candidates->items[j]);
            }
        }
        escaped = choices_escape(comparison, next, &kept);
        if (escaped) {
            comparison->example = sp_format(" %s=%s%s", name, json_string_value(json_array_get(labels, i)),
                                            comparison->example ? comparison->example : "");
        }
        free((void *) kept.items);
    }
    return escaped;
}

// `subject` is NULL if the piece names none.
static bool subject_escapes(struct comparison * comparison, const json_t * subject) {
    bool is_known = !subject || sp_strings_contain(comparison->known->subjects, json_string_value(subject));
    const json_t * pieces = is_known ? comparison->known->pieces : comparison->known->for_others;
    struct pieces kept = {0};
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        if (!is_known || !subject || sp_piece_allows(json_array_get(pieces, i), SP_SUBJECT, subject)) {
            SP_PUSH(&kept, json_array_get(pieces, i));
        }
    }
    bool escaped = choices_escape(comparison, json_object_iter(json_object_get(comparison->piece, "choices")), &kept);
    if (escaped && subject) {
        comparison->example = sp_format(" %s=%s%s", comparison->known->subject_name, json_string_value(subject),
                                        comparison->example ? comparison->example : "");
    }
    free((void *) kept.items);
    return escaped;
}

struct sp_remark sp_growth_find(const json_t * points, const struct sp_known_points * known, double deadline) {
    struct comparison * comparison = sp_allocate(1, sizeof *comparison);
    *comparison = (struct comparison) {.conflicts.lock = PTHREAD_MUTEX_INITIALIZER, .known = known};
    sp_terms_init(&comparison->space.terms);
    sp_searcher_init(&comparison->searcher, &comparison->space, &comparison->conflicts, 0);
    bool escaped = false;
    for (size_t i = 0; !escaped && i < json_array_size(points); i++) {
        comparison->piece = json_array_get(points, i);
        comparison->searcher.deadline = fmin(deadline, sp_seconds() + COMPARISON_SECONDS);
        escaped = comparison->is_stalled = sp_seconds() >= deadline;
        const json_t * subjects = sp_piece_subjects(comparison->piece);
        for (size_t j = 0; !escaped && j < (subjects ? json_array_size(subjects) : 1); j++) {
            escaped = subject_escapes(comparison, json_array_get(subjects, j));
        }
    }
    sp_solver_close(&comparison->searcher.solver);
    struct sp_remark growth = !escaped                 ? SP_REMARK(NONE, NULL)
                              : comparison->is_stalled ? SP_REMARK(NOT_COMPARED, NULL)
                              : comparison->example    ? SP_REMARK(GROWN_TO, comparison->example)
                                                       : SP_REMARK(GROWN, NULL);
    free(comparison);
    return growth;
}
