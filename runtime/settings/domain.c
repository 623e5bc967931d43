#include "runtime/settings/domain.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct word {
    const char * start;
    int length;
};

static struct word trimmed(const char * start, const char * end) {
    while (start < end && isspace((unsigned char) *start)) {
        start++;
    }
    while (start < end && isspace((unsigned char) end[-1])) {
        end--;
    }
    return (struct word) {start, (int) (end - start)};
}

static bool spells(struct word word, const char * text) {
    return strncasecmp(word.start, text, (size_t) word.length) == 0 && !text[word.length];
}

// 1 or 0 for a word that means true or false, else -1.
static int truth_of(struct word word) {
    static const char * const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (int i = 0; i < (int) (sizeof words / sizeof *words); i++) {
        if (spells(word, words[i])) {
            return i % 2;
        }
    }
    return -1;
}

// 3 for the label itself, 2 for another case, 1 for a synonym.
static int likeness(struct word word, const char * label) {
    if (spells(word, label)) {
        return strncmp(word.start, label, (size_t) word.length) == 0 ? 3 : 2;
    }
    return truth_of(word) >= 0 && truth_of(word) == truth_of((struct word) {label, (int) strlen(label)});
}

static bool parse_label(struct word word, const char * const * labels, int64_t * value, char * problem) {
    int best = 0;
    int length = snprintf(problem, SP_DOMAIN_PROBLEM_SIZE, "'%.*s' is not one of", word.length, word.start);
    for (int i = 0; labels[i]; i++) {
        if (likeness(word, labels[i]) > best) {
            best = likeness(word, labels[i]);
            *value = i;
        }
        if (length < SP_DOMAIN_PROBLEM_SIZE) {
            length += snprintf(problem + length, (size_t) (SP_DOMAIN_PROBLEM_SIZE - length), "%s %s", i ? "," : "",
                               labels[i]);
        }
    }
    return best > 0;
}

static bool parse_number(struct word word, int64_t * value, char * problem) {
    char * end = NULL;
    errno = 0;
    *value = strtoll(word.start, &end, 10);
    bool whole = word.length && end == word.start + word.length;
    bool fits = errno == 0;
    snprintf(problem, SP_DOMAIN_PROBLEM_SIZE, "'%.*s' %s", word.length, word.start,
             whole ? "does not fit in 64 bits" : "is not a whole number; write V, LO..HI or A,B,C");
    return whole && fits;
}

static bool parse_span(struct word word, const char * const * labels, struct sp_span * span, char * problem) {
    const char * end = word.start + word.length;
    const char * dots = labels ? NULL : memmem(word.start, (size_t) word.length, "..", 2);
    if (!dots) {
        bool parsed = labels ? parse_label(word, labels, &span->lo, problem) : parse_number(word, &span->lo, problem);
        span->hi = span->lo;
        return parsed;
    }
    if (!parse_number(trimmed(word.start, dots), &span->lo, problem) ||
        !parse_number(trimmed(dots + 2, end), &span->hi, problem)) {
        return false;
    }
    snprintf(problem, SP_DOMAIN_PROBLEM_SIZE, "the range %.*s is empty", word.length, word.start);
    return span->lo <= span->hi;
}

static int compare_spans(const void * a, const void * b) {
    int64_t x = ((const struct sp_span *) a)->lo, y = ((const struct sp_span *) b)->lo;
    return (x > y) - (x < y);
}

static void merge_spans(struct sp_domain * domain) {
    qsort(domain->spans, domain->count, sizeof *domain->spans, compare_spans);
    struct sp_span * last = domain->spans;
    for (size_t i = 1; i < domain->count; i++) {
        struct sp_span next = domain->spans[i];
        if (next.lo > last->hi && next.lo - 1 > last->hi) {
            *++last = next;
        } else if (next.hi > last->hi) {
            last->hi = next.hi;
        }
    }
    domain->count = (size_t) (last - domain->spans) + 1;
}

bool sp_domain_parse(const char * text, const char * const * labels, struct sp_domain * domain,
                     char problem[SP_DOMAIN_PROBLEM_SIZE]) {
    domain->count = 0;
    for (const char *start = text, *end = text; start == text || *end; start = end + 1) {
        end = strchrnul(start, ',');
        if (domain->count == SP_MAX_SPANS) {
            snprintf(problem, SP_DOMAIN_PROBLEM_SIZE, "a list has at most %d entries", SP_MAX_SPANS);
            return false;
        }
        struct sp_span * span = &domain->spans[domain->count++];
        *span = (struct sp_span) {0};
        if (!parse_span(trimmed(start, end), labels, span, problem)) {
            return false;
        }
        // Read as a list, 1..8,192 would quietly prove far less than was meant.
        if (!labels && domain->count > 1 && strspn(start, "0123456789") == 3 &&
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): count > 1, so there is a span before
            (span[-1].lo < span[-1].hi || *start == '0')) {
            snprintf(problem, SP_DOMAIN_PROBLEM_SIZE,
                     "'%s' may have a thousands separator; drop the comma, or put a space after it for a list", text);
            return false;
        }
    }
    merge_spans(domain);
    return true;
}

int64_t sp_domain_nearest(const struct sp_domain * domain, int64_t value) {
    size_t i = 0;
    while (i + 1 < domain->count && domain->spans[i].hi < value) {
        i++;
    }
    struct sp_span span = domain->spans[i];
    return value < span.lo ? span.lo : value > span.hi ? span.hi : value;
}
