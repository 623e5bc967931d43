// Which names a piece of a tree's source defines, and which it mentions, as far as its text shows.
#pragma once

#include "base/text.h"

// A model's class, a base that several share, or a file that defines some.
struct sp_holder {
    struct sp_strings defines, mentions;
    const char * file; // NULL for a class
};

struct sp_holders SP_LIST(struct sp_holder);

enum sp_direction { SP_TO_MENTIONS, SP_TO_DEFINITIONS };

// Those that start with `prefix` and are followed by `next`.
void sp_words_add(const char * text, const char * prefix, const char * next, struct sp_strings * words);
bool sp_words_overlap(const struct sp_strings * a, const struct sp_strings * b);

// Each defines the cases of a switch in the file, and mentions the classes that are made under them.
struct sp_holders sp_holders_of_cases(const char * file, const char * prefix, const struct sp_strings * class_prefixes);
// Each defines a constant, and mentions its name: the file's rows `{ PREFIX_X, "x" }`.
struct sp_holders sp_holders_of_names(const char * file, const char * prefix);
void sp_holders_follow(struct sp_holders holders, enum sp_direction direction, const struct sp_strings * from,
                       struct sp_strings * to);
