// Arithmetic on terms at one point. Each answer that depends on the point is kept as a literal, so that the result of
// an analysis holds wherever they all do.
#pragma once

#include "analyzer/axes/graph.h"
#include "term/facts.h"

// A mistake about what a tensor's elements mean.
struct sp_confusion {
    size_t node;
    enum sp_rule rule;
    const char * message;
    struct sp_literal cause;
    unsigned shown; // bit i: source i
};

struct sp_confusions SP_LIST(struct sp_confusion);

struct sp_reasoning {
    struct sp_space * space;
    struct sp_facts * facts; // hold at every point
    struct sp_evaluator * evaluator;
    struct sp_literals literals;
    struct sp_confusions confusions;
    size_t node;   // in hand
    bool is_local; // something was left to another rule, so the literals are not all that the result depends on
};

sp_int sp_value_at(const struct sp_reasoning * r, sp_term term);
sp_term sp_number(const struct sp_reasoning * r, sp_int value);
sp_term sp_sum(const struct sp_reasoning * r, sp_term a, sp_term b);
sp_term sp_difference(const struct sp_reasoning * r, sp_term a, sp_term b);
sp_term sp_product(const struct sp_reasoning * r, sp_term a, sp_term b);
sp_term sp_exact_quotient(const struct sp_reasoning * r, sp_term a, sp_term b); // 0 if there is none
bool sp_is_fixed(const struct sp_reasoning * r, sp_term term);
bool sp_is_number(const struct sp_reasoning * r, sp_term term, sp_int value);
// Whether they share a parameter, so that it is no luck if one divides the other.
bool sp_are_related(const struct sp_reasoning * r, sp_term a, sp_term b);

// These keep their answers.
bool sp_is_at_most(struct sp_reasoning * r, sp_term a, sp_term b);
bool sp_is_equal(struct sp_reasoning * r, sp_term a, sp_term b);
bool sp_is_several(struct sp_reasoning * r, sp_term extent);

// Its cause is the last literal.
void sp_note_confusion(struct sp_reasoning * r, enum sp_rule rule, unsigned shown, const char * message);
// Such as "tokens". `is_inner` says that no other axis of its tensor lies inside it.
const char * sp_axis_name(const struct sp_reasoning * r, struct sp_axis axis, bool is_inner);
