// Sets of points as JSON, so that they outlive a covering: in a baseline, a shard's report and an HTML page.
//
// A set is an array of pieces. A piece has `choices`, the labels that each choice may have, and `where`, conditions
// that all hold. A term is a parameter's name, or one of ["sum", constant, factor, term, ...], ["within", term, lo,
// hi],
// ["outside", term, lo, hi] and [operation, term, ...]. A number too large for a double is a string, and null is no
// bound.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

json_t * sp_piece_of_region(struct sp_covering * covering, const struct sp_region * region);
// Where the time runs out differs from run to run, so such a gap stands for all of its setting.
json_t * sp_piece_of_gap(struct sp_covering * covering, const struct sp_task * task, const struct sp_gap * gap);
// All the points of one architecture, or with NULL, all points.
json_t * sp_piece_of_subject(const char * subject);
bool sp_piece_allows(const json_t * piece, const char * choice, const json_t * label);
// A condition of a piece in another space, which gains its parameters. Its term is 0 if it is malformed.
struct sp_literal sp_condition_import(struct sp_space * space, const json_t * condition);
