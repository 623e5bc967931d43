// Strings, lists of strings, and error messages.
#pragma once

#include "base/list.h"

#include <stdbool.h>

#define SP_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

struct sp_strings SP_LIST(const char *);

struct sp_error {
    char * message;
};

SP_PRINTF(1) char * sp_format(const char * format, ...);
// Extends a string from sp_format, or NULL.
SP_PRINTF(2) void sp_append(char ** text, const char * format, ...);
// Keeps the first message, and returns false so that callers can `return sp_fail(...)`.
SP_PRINTF(2) bool sp_fail(struct sp_error * error, const char * format, ...);

bool sp_equal(const char * a, const char * b);
bool sp_starts_with(const char * text, const char * prefix);
bool sp_ends_with(const char * text, const char * suffix);

bool sp_strings_contain(const struct sp_strings * list, const char * text);
void sp_strings_add_once(struct sp_strings * list, const char * text); // adds a copy
void sp_strings_extend(struct sp_strings * list, const struct sp_strings * more);
void sp_strings_sort(struct sp_strings * list);
char * sp_strings_join(const struct sp_strings * list, const char * separator);
// " (did you mean 'X'?)" for the word that a typing slip could turn into `text`, or else an empty text.
const char * sp_strings_suggest(const struct sp_strings * words, const char * text);
// Whether any of the shell patterns matches; `*` crosses slashes.
bool sp_strings_match(const struct sp_strings * patterns, const char * text);

#define SP_STRINGS(...)                                                                                                \
    (&(const struct sp_strings) {.items = (const char *[]) {__VA_ARGS__},                                              \
                                 .count = SP_COUNT(((const char *[]) {__VA_ARGS__}))})
