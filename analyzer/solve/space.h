// The parameters and terms of all traces, under one numbering.
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "runtime/settings/domain.h"
#include "term/evaluate.h"
#include "tracer/abi/protocol.h"

struct sp_literals SP_LIST(struct sp_literal);

struct sp_parameter {
    const char * name;
    struct sp_strings labels; // none for a number
    struct sp_interval range; // over all settings
    int64_t usual;            // set once the exploration is done
};

// Nothing in it changes once added, except `range`, so a thread may read what it was handed without a lock.
struct sp_space {
    struct sp_terms terms;
    struct sp_parameter parameters[SP_MAX_PARAMETERS];
    unsigned n_parameters;
    struct sp_map exported; // terms as JSON
};

// One record's terms in the space.
struct sp_import {
    sp_term * terms; // the caller frees it
    unsigned parameters[SP_MAX_PARAMETERS];
};

// Also gives `point` the record's values. False if there are too many parameters.
bool sp_space_import(struct sp_space * space, const struct sp_record * record, struct sp_import * import,
                     struct sp_point * point);
struct sp_literal sp_import_literal(struct sp_space * space, const struct sp_import * import,
                                    struct sp_literal literal);

// The index of the parameter that a literal bounds directly, or -1.
int sp_literal_parameter(const struct sp_space * space, struct sp_literal literal);
// Sets bit i of the result, and box[i], for each parameter i that the literals mention.
uint64_t sp_literals_box(const struct sp_space * space, const struct sp_literals * literals,
                         struct sp_interval box[SP_MAX_PARAMETERS]);
bool sp_literals_hold(struct sp_evaluator * evaluator, const struct sp_literals * literals,
                      const struct sp_point * point);
// Whether `a` implies `b` on the face of it: the same term in a narrower range.
bool sp_literal_entails(struct sp_literal a, struct sp_literal b);
// `range` may be NULL, for the parameter's whole range.
void sp_parameter_domain(const struct sp_parameter * parameter, const char * range, struct sp_domain * domain);
// The value in `range` that is nearest to `wanted`.
int64_t sp_parameter_nearest(const struct sp_parameter * parameter, const char * range, int64_t wanted);
// The label, or the number.
char * sp_value_text(const struct sp_parameter * parameter, int64_t value);

#define SP_EACH_BIT(index, mask)                                                                                       \
    for (unsigned(index) = 0; (index) < SP_MAX_PARAMETERS && (mask) >> (index); (index)++)                             \
        if ((mask) >> (index) & 1)
