// Hooks for control flow.
#include "runtime/harness/fatal.h"
#include "tracer/path.h"
#include "tracer/word.h"

#include <signal.h>

static const char no_formula[] = "it decides a branch and has no formula (mixed bits, or a function of floating point)";

// 0 if the word has no formula, in which case it is concretized.
static sp_term word_or_concretize(sp_term shadow, uint64_t value, unsigned width) {
    if (!shadow || sp_tracer.paused) {
        return 0;
    }
    sp_term term = sp_is_opaque(shadow) ? 0 : sp_word_fit(sp_word_term(shadow, value, width), width, false);
    if (!term) {
        sp_path_concretize(shadow, no_formula);
    }
    return term;
}

// Two different values can have one opaque term.
uint32_t sp_hook_agree(sp_term a, sp_term b, uint64_t x, uint64_t y) {
    return x == y && a == b && !sp_is_opaque(a);
}

void sp_hook_branch(sp_term condition, uint64_t taken) {
    sp_term term = word_or_concretize(condition, taken, 1);
    if (term) {
        sp_tracer.record->cause = sp_literal_of_condition(&sp_tracer.terms, term, taken);
        sp_path_require(sp_tracer.record->cause);
    }
}

void sp_hook_switch(sp_term term, uint64_t value, uint32_t width, const uint64_t * cases, uint32_t n_cases) {
    term = word_or_concretize(term, value, width);
    for (uint32_t i = 0; term && i < n_cases; i++) {
        if (sp_path_test(term, sp_interval_at(cases[i]))) {
            return;
        }
    }
}

void sp_hook_exit_status(sp_term status, uint64_t value) {
    sp_hook_switch(status, value, 8, &(uint64_t) {0}, 1);
}

void sp_hook_concretize(sp_term term) {
    sp_path_concretize(term, "it is an address or a length in memory");
}

void sp_hook_concretize_all(void) {
    sp_path_concretize_all("it runs an instruction that has no model");
}

void sp_hook_doomed(void) {
    sp_tracer.doomed = true;
    sp_fatal_begin(SIGABRT, 0);
}
