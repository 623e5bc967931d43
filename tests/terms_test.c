// Terms, interval reasoning and the search for points, against trying every point of a small box.
#include "analyzer/solve/abstraction.h"
#include "analyzer/solve/bisection.h"
#include "analyzer/solve/search.h"
#include "base/process.h"
#include "base/random.h"
#include "term/algebra.h"
#include "term/facts.h"
#include "tests/testing.h"

#include <stdlib.h>

enum { N_PARAMETERS = 3, SIDE = 9, N_POINTS = SIDE * SIDE * SIDE, N_TRIALS = 1500 };

static const int64_t lowest[N_PARAMETERS] = {-4, 0, 1};
static struct sp_space space;
static struct sp_terms * const terms = &space.terms;
static struct sp_evaluator evaluator;
static struct sp_point points[N_POINTS];
static uint64_t seed;

// A term, and its values worked out without it.
struct sample {
    sp_term term;
    sp_int values[N_POINTS];
};

static sp_int apply(int kind, sp_int x, sp_int y) {
    sp_int divisor = y * y % 5 + 1;
    sp_int results[] = {x + y, x - 3 * y, x * y, sp_int_min(x, y), sp_int_max(x, y), x < y, x != 2 * y};
    return kind < (int) SP_COUNT(results) ? results[kind] : (x - (x % divisor + divisor) % divisor) / divisor;
}

static sp_term build(int kind, sp_term a, sp_term b) {
    sp_term square = sp_term_multiply(terms, b, b);
    sp_term divisor = sp_term_scale(
        terms, sp_term_combine(terms, square, -5, sp_term_floor(terms, square, sp_term_constant(terms, 5))), 1, 1);
    sp_term results[] = {
        sp_term_combine(terms, a, 1, b),
        sp_term_combine(terms, a, -3, b),
        sp_term_multiply(terms, a, b),
        sp_term_atom(terms, SP_TERM_MIN, a, b, 0),
        sp_term_atom(terms, SP_TERM_MAX, a, b, 0),
        sp_literal_term(terms, (struct sp_literal) {{1, SP_INFINITY}, sp_term_combine(terms, b, -1, a), false}),
        sp_literal_term(terms, (struct sp_literal) {{0, 0}, sp_term_combine(terms, a, -2, b), true})};
    return kind < (int) SP_COUNT(results) ? results[kind] : sp_term_floor(terms, a, divisor);
}

static void draw(int depth, struct sample * sample) {
    if (!depth || sp_random(&seed) % 5 == 0) {
        unsigned index = (unsigned) (sp_random(&seed) % (N_PARAMETERS + 1));
        int64_t constant = sp_random_between(&seed, -6, 9);
        sample->term = index < N_PARAMETERS ? sp_term_parameter(terms, index) : sp_term_constant(terms, constant);
        for (size_t i = 0; i < N_POINTS; i++) {
            sample->values[i] = index < N_PARAMETERS ? points[i].values[index] : constant;
        }
        return;
    }
    struct sample other;
    draw(depth - 1, sample);
    draw(depth - 1, &other);
    int kind = (int) (sp_random(&seed) % 9);
    sample->term = build(kind, sample->term, other.term);
    for (size_t i = 0; i < N_POINTS; i++) {
        sample->values[i] = apply(kind, sample->values[i], other.values[i]);
    }
}

static void draw_term(int depth, struct sample * sample) {
    do {
        draw(depth, sample);
    } while (!sample->term);
}

// The box and a few more literals; `inside` says which points satisfy them all.
static struct sp_literals draw_literals(bool inside[N_POINTS]) {
    struct sp_literals literals = {0};
    for (unsigned i = 0; i < N_PARAMETERS; i++) {
        SP_PUSH(&literals, (struct sp_literal) {{lowest[i], lowest[i] + SIDE - 1}, sp_term_parameter(terms, i), false});
    }
    for (size_t i = 0; i < N_POINTS; i++) {
        inside[i] = true;
    }
    for (int64_t n = sp_random_between(&seed, 1, 4); n > 0; n--) {
        struct sample sample;
        draw_term(2, &sample);
        sp_int at = sample.values[sp_random(&seed) % N_POINTS];
        struct sp_interval ranges[] = {{at, at}, {at, SP_INFINITY}, {-SP_INFINITY, at}, {at, at + 3}};
        struct sp_interval range = ranges[sp_random(&seed) % SP_COUNT(ranges)];
        bool outside = sp_random(&seed) % 3 == 0;
        SP_PUSH(&literals, sp_literal_make(terms, sample.term, range, outside));
        for (size_t i = 0; i < N_POINTS; i++) {
            inside[i] &= sp_interval_has(range, sample.values[i]) != outside;
        }
    }
    return literals;
}

static void normal_forms_keep_every_value(void ** state) {
    (void) state;
    seed = 1;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        struct sample sample;
        draw_term(3, &sample);
        for (size_t i = 0; i < N_POINTS; i++) {
            sp_evaluator_move(&evaluator, &points[i]);
            assert_true(sp_evaluate(&evaluator, sample.term) == sample.values[i]);
        }
    }
}

static void bounds_hold_at_every_point_of_the_region(void ** state) {
    (void) state;
    seed = 2;
    struct sp_facts facts;
    sp_facts_init(&facts, terms);
    for (int trial = 0; trial < 4 * N_TRIALS; trial++) {
        bool inside[N_POINTS];
        struct sp_literals literals = draw_literals(inside);
        sp_facts_reset(&facts);
        for (size_t i = 0; i < literals.count; i++) {
            sp_facts_learn(&facts, literals.items[i]);
        }
        struct sample sample;
        draw_term(3, &sample);
        struct sp_interval bounds = sp_facts_bounds(&facts, sample.term);
        assert_true(sp_int_is_finite(bounds.lo) && sp_int_is_finite(bounds.hi));
        for (size_t i = 0; i < N_POINTS; i++) {
            assert_true(!inside[i] || (!facts.contradictory && sp_interval_has(bounds, sample.values[i])));
        }
        free(literals.items);
    }
}

// The rows of an encoder's attention, after the tokens were shared out between the sequences.
static void a_rounded_number_keeps_its_bounds_in_a_product(void ** state) {
    (void) state;
    seed = 4;
    struct sp_facts facts;
    sp_facts_init(&facts, terms);
    for (unsigned i = 0; i < N_PARAMETERS; i++) {
        sp_facts_learn(&facts,
                       (struct sp_literal) {{lowest[i], lowest[i] + SIDE - 1}, sp_term_parameter(terms, i), false});
    }
    sp_term rounded[N_PARAMETERS], divisor = sp_term_parameter(terms, 2);
    for (unsigned i = 0; i < N_PARAMETERS; i++) {
        sp_term dividend = sp_term_scale(terms, sp_term_parameter(terms, i), 1, 3);
        rounded[i] = sp_term_multiply(terms, divisor, sp_term_floor(terms, dividend, divisor));
    }
    assert_int_equal(sp_facts_bounds(&facts, sp_term_multiply(terms, rounded[1], rounded[1])).hi, 11 * 11);
    for (int trial = 0; trial < N_TRIALS; trial++) {
        struct sample sample;
        draw_term(2, &sample);
        sp_term product = sp_term_multiply(terms, rounded[trial % N_PARAMETERS], sample.term);
        struct sp_interval bounds = sp_facts_bounds(&facts, product);
        for (size_t i = 0; i < N_POINTS; i++) {
            const int64_t * at = points[i].values;
            sp_int value = sp_int_floor(at[trial % N_PARAMETERS] + 3, at[2]) * at[2] * sample.values[i];
            assert_true(sp_interval_has(bounds, value));
        }
    }
}

static void search_finds_a_point_exactly_if_there_is_one(void ** state) {
    (void) state;
    seed = 3;
    struct sp_conflicts conflicts = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct sp_searcher searcher;
    sp_searcher_init(&searcher, &space, &conflicts, sp_seconds() + 3600);
    int n_answered = 0;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        bool inside[N_POINTS], any = false;
        struct sp_literals literals = draw_literals(inside);
        for (size_t i = 0; i < N_POINTS; i++) {
            any |= inside[i];
        }
        struct sp_point point = points[sp_random(&seed) % N_POINTS];
        assert_int_equal(sp_search(&searcher, &literals, &point), any ? SP_ANSWER_FOUND : SP_ANSWER_NONE);
        assert_true(!any || inside[((point.values[2] - lowest[2]) * SIDE + point.values[1] - lowest[1]) * SIDE +
                                   point.values[0] - lowest[0]]);
        // The search seldom gets as far as Z3 in so small a box.
        struct sp_question question = {&literals, 0, 1000000, searcher.deadline, NULL};
        enum sp_answer answer = trial % 4 ? SP_ANSWER_STALLED : sp_solver_ask(&searcher.solver, &question, &point);
        assert_int_not_equal(answer, any ? SP_ANSWER_NONE : SP_ANSWER_FOUND);
        assert_true(answer != SP_ANSWER_FOUND || sp_literals_hold(&evaluator, &literals, &point));
        n_answered += answer != SP_ANSWER_STALLED;
        free(literals.items);
    }
    assert_true(n_answered > N_TRIALS / 5);
}

static struct sp_box whole_box(void) {
    struct sp_box box;
    sp_box_init(&box, terms);
    for (unsigned i = 0; i < N_PARAMETERS; i++) {
        box.sides[i] = (struct sp_interval) {lowest[i], lowest[i] + SIDE - 1};
    }
    return box;
}

static void bisection_finds_a_point_or_the_literals_that_leave_none(void ** state) {
    (void) state;
    seed = 5;
    struct sp_box box = whole_box();
    int n_refuted = 0;
    for (int trial = 0; trial < 2 * N_TRIALS; trial++) {
        bool inside[N_POINTS];
        struct sp_literals literals = draw_literals(inside);
        struct sp_bisection bisection = {&box, 7, &literals, (size_t) 2 * N_POINTS, 0};
        struct sp_point point = points[sp_random(&seed) % N_POINTS];
        enum sp_answer answer = sp_bisect(&bisection, &point);
        assert_int_not_equal(answer, SP_ANSWER_STALLED);
        assert_true(answer == SP_ANSWER_NONE || sp_literals_hold(&evaluator, &literals, &point));
        literals.count = bisection.n_needed;
        for (size_t i = 0; answer == SP_ANSWER_NONE && i < N_POINTS; i++) {
            assert_false(sp_literals_hold(&evaluator, &literals, &points[i]));
        }
        n_refuted += answer == SP_ANSWER_NONE;
        free(literals.items);
    }
    assert_int_in_range(n_refuted, 50, N_TRIALS);
}

static void what_an_abstraction_refutes_holds_nowhere(void ** state) {
    (void) state;
    seed = 4;
    struct sp_box box = whole_box();
    int n_refuted = 0;
    for (int trial = 0; trial < 4 * N_TRIALS; trial++) {
        bool inside[N_POINTS];
        struct sp_literals literals = draw_literals(inside);

        struct sp_literals needed = sp_abstraction_refute(&evaluator, &box, &literals, &literals);
        for (size_t i = 0; needed.count && i < N_POINTS; i++) {
            assert_false(sp_literals_hold(&evaluator, &needed, &points[i]));
        }
        n_refuted += needed.count > 0;
        free(needed.items);
        free(literals.items);
    }
    assert_true(n_refuted > 50);
}

static void the_square_of_an_odd_minimum_is_odd(void ** state) {
    (void) state;
    struct sp_literals literals = {0};
    sp_term least = sp_term_parameter(terms, 0);
    for (unsigned i = 0; i < N_PARAMETERS; i++) {
        SP_PUSH(&literals, (struct sp_literal) {{1, 8192}, sp_term_parameter(terms, i), false});
        least = i ? sp_term_atom(terms, SP_TERM_MIN, least, sp_term_parameter(terms, i), 0) : least;
    }
    sp_term square = sp_term_multiply(terms, least, least);
    sp_term odd = sp_term_combine(terms, least, -2, sp_term_floor(terms, least, sp_term_constant(terms, 2))),
            rest = sp_term_combine(terms, square, -4, sp_term_floor(terms, square, sp_term_constant(terms, 4)));
    SP_PUSH(&literals, sp_literal_make(terms, odd, sp_interval_at(1), false));
    SP_PUSH(&literals, sp_literal_make(terms, rest, sp_interval_at(0), false));
    struct sp_conflicts conflicts = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct sp_searcher searcher;
    sp_searcher_init(&searcher, &space, &conflicts, sp_seconds() + 60);
    assert_int_equal(sp_search(&searcher, &literals, &(struct sp_point) {7, {1, 1, 1}}), SP_ANSWER_NONE);
    assert_true(searcher.solver.n_calls < 10);
    free(literals.items);
}

int main(void) {
    sp_terms_init(terms);
    sp_evaluator_init(&evaluator, terms);
    for (int64_t i = 0; i < N_POINTS; i++) {
        points[i] =
            (struct sp_point) {7, {lowest[0] + i % SIDE, lowest[1] + i / SIDE % SIDE, lowest[2] + i / SIDE / SIDE}};
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(normal_forms_keep_every_value),
                                       cmocka_unit_test(bounds_hold_at_every_point_of_the_region),
                                       cmocka_unit_test(a_rounded_number_keeps_its_bounds_in_a_product),
                                       cmocka_unit_test(search_finds_a_point_exactly_if_there_is_one),
                                       cmocka_unit_test(bisection_finds_a_point_or_the_literals_that_leave_none),
                                       cmocka_unit_test(what_an_abstraction_refutes_holds_nowhere),
                                       cmocka_unit_test(the_square_of_an_odd_minimum_is_odd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
