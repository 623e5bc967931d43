// shapeproof.h, as a traced program sees it.
#include "runtime/settings/domain.h"
#include "tracer/path.h"
#include "tracer/pause.h"
#include "tracer/record.h"
#include "tracer/server.h"
#include "tracer/stack.h"
#include "tracer/word.h"

#include <shapeproof.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct sp_terms * const terms = &sp_tracer.terms;
static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;

// What the harness itself declares. A range's ends may depend on earlier parameters.
struct declaration {
    const char * name;
    const char * const * labels;
    struct sp_span span;
    sp_term lo, hi;
};

static int find_parameter(const char * name, bool is_choice) {
    const struct sp_record * record = sp_tracer.record;
    if (!name || !*name || strlen(name) > SP_MAX_NAME || strpbrk(name, ",= ")) {
        sp_record_error("'%.80s' cannot name a parameter: use 1 to %d characters, and no space, ',' or '='",
                        name ? name : "", SP_MAX_NAME);
    }
    for (uint32_t i = 0; i < record->n_parameters; i++) {
        if (strcmp(record->text + record->parameters[i].name, name) == 0) {
            if ((record->parameters[i].n_labels > 0) != is_choice) {
                sp_record_error("%s is asked for both as a range and as a choice", name);
            }
            return (int) i;
        }
    }
    if (record->n_parameters == SP_MAX_PARAMETERS) {
        sp_record_error("a harness has at most %d parameters", SP_MAX_PARAMETERS);
    }
    if (sp_tracer.index >> record->n_parameters & 1) {
        sp_record_finish(SP_OUTCOME_UNDECIDED, 0, "the index of a summarised loop leaves no room for this parameter");
    }
    return -1;
}

static void parse(const struct declaration * declared, const char * text, struct sp_domain * domain) {
    char problem[SP_DOMAIN_PROBLEM_SIZE];
    if (!sp_domain_parse(text, declared->labels, domain, problem)) {
        sp_record_error("%s: %s", declared->name, problem);
    }
}

static int64_t within_64_bits(sp_int value) {
    return (int64_t) sp_int_max(INT64_MIN, sp_int_min(value, INT64_MAX));
}

static struct sp_span widest_span(const struct declaration * declared) {
    return (struct sp_span) {
        sp_path_can_vary(declared->lo) ? within_64_bits(sp_bounds_of(declared->lo).lo) : declared->span.lo,
        sp_path_can_vary(declared->hi) ? within_64_bits(sp_bounds_of(declared->hi).hi) : declared->span.hi};
}

static void constrain(unsigned index, const struct declaration * declared, const struct sp_domain * domain,
                      bool replaced) {
    sp_term parameter = sp_term_parameter(terms, index);
    const struct sp_recorded_parameter * recorded = &sp_tracer.record->parameters[index];
    struct sp_interval range = {recorded->lo, recorded->hi};
    sp_path_declare((struct sp_literal) {range, parameter, false});
    for (size_t i = 1; i < domain->count; i++) {
        sp_path_declare((struct sp_literal) {{domain->spans[i - 1].hi + 1, domain->spans[i].lo - 1}, parameter, true});
    }
    // Simplifying by the harness's own range keeps the names of narrowed parameters in formulas and conditions.
    struct sp_span own = widest_span(declared);
    sp_facts_learn(
        &sp_tracer.facts,
        (struct sp_literal) {sp_interval_hull(range, (struct sp_interval) {own.lo, own.hi}), parameter, false});
    if (declared->lo && !replaced) {
        const struct sp_interval natural = {0, SP_INFINITY};
        sp_path_assume(sp_literal_make(terms, sp_term_combine(terms, parameter, -1, declared->lo), natural, false));
        sp_path_assume(sp_literal_make(terms, sp_term_combine(terms, declared->hi, -1, parameter), natural, false));
    }
}

static void require_some_value(const struct declaration * declared) {
    sp_term width = sp_term_combine(terms, declared->hi, -1, declared->lo);
    bool varies = width && !sp_term_is_constant(terms, width);
    if (varies && !sp_path_test(width, (struct sp_interval) {0, SP_INFINITY})) {
        sp_record_finish(SP_OUTCOME_EXCLUDED, 0, NULL);
    }
    if (declared->span.lo > declared->span.hi) {
        sp_record_error("%s: the range %" PRId64 "..%" PRId64 " is empty", declared->name, declared->span.lo,
                        declared->span.hi);
    }
}

static int add_parameter(const struct declaration * declared) {
    struct sp_requested requested = sp_server_request_for(declared->name);
    struct sp_domain domain = {1, {declared->span}}, usual = {1, {{INT64_MIN, INT64_MIN}}};
    struct sp_span span = widest_span(declared);
    if (*requested.range) {
        parse(declared, requested.range, &domain);
        span = (struct sp_span) {domain.spans[0].lo, domain.spans[domain.count - 1].hi};
    } else {
        require_some_value(declared);
    }
    if (*requested.usual) {
        parse(declared, requested.usual, &usual);
    }
    struct sp_recorded_parameter parameter = {.name = sp_record_text(declared->name),
                                              .lo = span.lo,
                                              .hi = span.hi,
                                              .usual = sp_domain_nearest(&domain, usual.spans[0].lo)};
    parameter.value = *requested.value ? strtoll(requested.value, NULL, 10) : parameter.usual;
    if (sp_domain_nearest(&domain, parameter.value) != parameter.value) {
        sp_record_finish(SP_OUTCOME_UNDECIDED, 0, "the harness does not behave the same way on every run");
    }
    if (declared->labels) {
        parameter.labels = sp_record_labels(declared->labels);
        parameter.n_labels = (uint32_t) declared->span.hi + 1;
    }
    unsigned index = sp_tracer.record->n_parameters;
    sp_tracer.record->parameters[index] = parameter;
    sp_tracer.record->n_parameters++;
    sp_tracer.point.values[index] = parameter.value;
    sp_tracer.point.given |= 1ULL << index;
    sp_tracer.symbolic |= 1ULL << index;
    constrain(index, declared, &domain, *requested.range);
    if (declared->labels || sp_tracer.threaded) {
        sp_path_concretize_parameter(index, declared->labels ? NULL : "another thread is running");
    }
    return (int) index;
}

static sp_term end_of_range(sp_term shadow, int64_t value) {
    if (sp_is_opaque(shadow) || sp_tracer.paused) {
        sp_path_concretize(shadow, "it is the end of a range and has no formula");
        shadow = 0;
    }
    sp_term term = sp_word_fit(sp_word_term(shadow, (uint64_t) value, 64), 64, true);
    if (!term) {
        sp_path_concretize_all("the end of a range is too complex to follow");
    }
    return term ? term : sp_term_constant(terms, value);
}

static bool is_one_value(const char * range) {
    return *range && !strpbrk(range, ".,");
}

static void begin_asking(void) {
    sp_pause_break_assumption();
    pthread_mutex_lock(&asking);
}

SP_TAKES_SHADOWS int64_t sp_range(const char * name, int64_t lo, int64_t hi) {
    sp_term lo_shadow = sp_hook_arguments[1], hi_shadow = sp_hook_arguments[2];
    sp_path_concretize(sp_hook_arguments[0], "it is a parameter's name");
    sp_slots_clear(3);
    begin_asking();
    int index = find_parameter(name, false);
    if (index < 0 && !is_one_value(sp_server_request_for(name).range)) {
        sp_server_fork_once();
        sp_tracer.has_open_ranges = true;
    }
    sp_tracer.has_ranges = true;
    if (index < 0) {
        index = add_parameter(
            &(struct declaration) {name, NULL, {lo, hi}, end_of_range(lo_shadow, lo), end_of_range(hi_shadow, hi)});
    }
    // A caller that is not traced cannot take the shadow.
    if (!sp_is_traced(__builtin_return_address(0))) {
        sp_path_concretize_all("it is asked for by code that is not traced");
    }
    sp_hook_results[0] = sp_term_parameter(terms, (unsigned) index);
    pthread_mutex_unlock(&asking);
    return sp_tracer.point.values[index];
}

SP_TAKES_SHADOWS int sp_choice(const char * name, const char * const * labels) {
    sp_path_concretize(sp_hook_join(sp_hook_arguments[0], sp_hook_arguments[1]), "it is a choice's name or list");
    sp_slots_clear(2);
    begin_asking();
    int index = find_parameter(name, true);
    if (index < 0) {
        int64_t count = 0;
        for (; labels && labels[count]; count++) {
            if (!*labels[count] || strchr(labels[count], ',')) {
                sp_record_error("%s: the label '%.80s' is empty or has a ','", name, labels[count]);
            }
        }
        if (!count) {
            sp_record_error("%s: the choice has no labels", name);
        }
        index = add_parameter(&(struct declaration) {.name = name, .labels = labels, .span = {0, count - 1}});
    }
    pthread_mutex_unlock(&asking);
    return (int) sp_tracer.point.values[index];
}

static void note_assume_call(void) {
    struct sp_record * record = sp_tracer.record;
    struct sp_stack stack = sp_stack_here();
    for (uint32_t i = 0; i < record->n_assume_calls; i++) {
        if (record->assume_calls[i].frames[1] == stack.frames[1]) {
            return;
        }
    }
    uint32_t index = record->n_assume_calls;
    if (sp_record_has_room(index, SP_MAX_ASSUME_CALLS, "one run calls sp_assume from over 1,024 places")) {
        record->assume_calls[index] = (struct sp_stack) {{stack.frames[0], stack.frames[1]}};
        record->n_assume_calls = index + 1;
    }
}

SP_TAKES_SHADOWS void sp_assume(bool condition) {
    sp_term shadow = sp_hook_arguments[0];
    sp_slots_clear(1);
    sp_pause_break_assumption();
    note_assume_call();
    if (condition && shadow && !sp_is_opaque(shadow) && !sp_tracer.paused) {
        sp_path_assume(sp_literal_of_condition(terms, sp_word_fit(sp_word_term(shadow, 1, 1), 1, false), true));
    } else {
        sp_hook_branch(shadow, condition); // NOLINT(readability-suspicious-call-argument)
    }
    if (!condition) {
        sp_record_finish(SP_OUTCOME_EXCLUDED, 0, NULL);
    }
}

SP_TAKES_SHADOWS void sp_undecided(const char * reason) {
    sp_record_finish(SP_OUTCOME_UNDECIDED, 0, reason);
}

SP_TAKES_SHADOWS void sp_bad_input(const char * message) {
    sp_record_finish(SP_OUTCOME_ERROR, 0, message);
}

SP_TAKES_SHADOWS bool sp_is_proving(void) {
    sp_slots_clear(0);
    return true;
}
