// Sets of points as JSON, so that they outlive a proof: in a baseline, a shard's report and an HTML page.
//
// A set is an array of pieces. A piece has `choices`, the labels that each choice may have, and `where`, conditions
// that all hold. A term is a parameter's name, or one of ["sum", constant, factor, term, ...], ["within", term, lo,
// hi], ["outside", term, lo, hi] and [operation, term, ...]. A number too large for a double is a string, and null is
// no bound.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// The choice whose labels get verdicts of their own, and which --arch sets.
#define SP_SUBJECT "arch"

// All the points of one subject, or with NULL, all points.
json_t * sp_piece_of_subject(const char * subject);
// NULL if it names none, and so has them all.
json_t * sp_piece_subjects(const json_t * piece);
bool sp_piece_allows(const json_t * piece, const char * choice, const json_t * label);

// The stored form: each condition once, and one piece for those that differ only in their subject. NULL gives null.
json_t * sp_points_pack(const json_t * points);
// NULL if it is malformed.
json_t * sp_points_unpack(const json_t * packed);
