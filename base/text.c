#include "base/text.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char * format_list(const char * format, va_list arguments) {
    char * text = NULL;
    return sp_or_exit(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char * sp_format(const char * format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char * text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void sp_append(char ** text, const char * format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char * tail = format_list(format, arguments);
    va_end(arguments);
    char * joined = sp_format("%s%s", *text ? *text : "", tail);
    free(tail);
    free(*text);
    *text = joined;
}

bool sp_fail(struct sp_error * error, const char * format, ...) {
    if (!error->message) {
        va_list arguments;
        va_start(arguments, format);
        error->message = format_list(format, arguments);
        va_end(arguments);
    }
    return false;
}

bool sp_equal(const char * a, const char * b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool sp_starts_with(const char * text, const char * prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool sp_ends_with(const char * text, const char * suffix) {
    return strlen(text) >= strlen(suffix) && sp_equal(text + strlen(text) - strlen(suffix), suffix);
}

bool sp_strings_contain(const struct sp_strings * list, const char * text) {
    for (size_t i = 0; i < list->count; i++) {
        if (sp_equal(list->items[i], text)) {
            return true;
        }
    }
    return false;
}

void sp_strings_add_once(struct sp_strings * list, const char * text) {
    if (!sp_strings_contain(list, text)) {
        SP_PUSH(list, sp_format("%s", text));
    }
}

void sp_strings_extend(struct sp_strings * list, const struct sp_strings * more) {
    for (size_t i = 0; i < more->count; i++) {
        SP_PUSH(list, more->items[i]);
    }
}

static int compare_strings(const void * a, const void * b) {
    return strcmp(*(const char * const *) a, *(const char * const *) b);
}

void sp_strings_sort(struct sp_strings * list) {
    if (list->count) {
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
    }
}

char * sp_strings_join(const struct sp_strings * list, const char * separator) {
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++) {
        size += strlen(separator) + strlen(list->items[i]);
    }
    char *text = sp_allocate(size, 1), *end = text;
    for (size_t i = 0; i < list->count; i++) {
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    }
    return text;
}

bool sp_strings_match(const struct sp_strings * patterns, const char * text) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (fnmatch(patterns->items[i], text, 0) == 0) {
            return true;
        }
    }
    return false;
}

// A swap of neighbours counts as one slip, and case as none.
static size_t count_slips(const char * a, const char * b) {
    enum { LONGEST = 64 };
    size_t slips[LONGEST + 1][LONGEST + 1] = {{0}}, n = strnlen(a, LONGEST), m = strnlen(b, LONGEST);
    for (size_t i = 0; i <= n; i++) {
        for (size_t j = 0; j <= m; j++) {
            size_t best = i && j ? slips[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0) : i + j;
            best = i && slips[i - 1][j] < best ? slips[i - 1][j] + 1 : best;
            best = j && slips[i][j - 1] < best ? slips[i][j - 1] + 1 : best;
            bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            slips[i][j] = is_swap && slips[i - 2][j - 2] < best ? slips[i - 2][j - 2] + 1 : best;
        }
    }
    return slips[n][m];
}

const char * sp_strings_suggest(const struct sp_strings * words, const char * text) {
    const char * nearest = NULL;
    size_t fewest = strlen(text) / 2 + 1;
    for (size_t i = 0; i < words->count; i++) {
        size_t slips = count_slips(words->items[i], text);
        nearest = slips < fewest ? words->items[i] : nearest;
        fewest = slips < fewest ? slips : fewest;
    }
    return nearest ? sp_format(" (did you mean '%s'?)", nearest) : "";
}
