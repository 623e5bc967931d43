#include "runtime/replay/point.h"

#include "runtime/settings/domain.h"
#include "runtime/settings/native.h"

#include <shapeproof.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_POINT = 2, EXIT_UNDECIDED = 3 };

struct answer {
    char * name;
    int64_t value;
    struct answer * next;
};

static struct answer * answers;
static pthread_mutex_t answers_lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic bool asked;

bool sp_point_is_in_use(void) {
    return asked || getenv(SP_POINT_VARIABLE);
}

const char * sp_point_entry(const char * name) {
    const char * found = NULL;
    size_t length = strlen(name);
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strncmp matched `length` bytes
    for (const char * entry = getenv(SP_POINT_VARIABLE); entry && *entry; entry += strcspn(entry, ",")) {
        entry += strspn(entry, ", ");
        if (strncmp(entry, name, length) == 0 && entry[length] == '=') {
            found = entry + length + 1;
        }
    }
    return found;
}

static int64_t read_value(const char * name, const char * const * labels, int64_t fallback) {
    const char * entry = sp_point_entry(name);
    char * text = entry ? strndup(entry, strcspn(entry, ",")) : NULL;
    if (!text) {
        return fallback;
    }
    struct sp_domain domain;
    char problem[SP_DOMAIN_PROBLEM_SIZE];
    bool parsed = sp_domain_parse(text, labels, &domain, problem);
    free(text);
    if (!parsed || domain.spans[0].lo != domain.spans[0].hi) {
        fprintf(stderr, "shapeproof: error: " SP_POINT_VARIABLE ": %s: %s\n", name,
                parsed ? "give one value" : problem);
        _Exit(EXIT_BAD_POINT);
    }
    return domain.spans[0].lo;
}

static int64_t value_of(const char * name, const char * const * labels, int64_t fallback) {
    asked = true;
    sp_point_was_asked_for();
    pthread_mutex_lock(&answers_lock);
    struct answer * answer = answers;
    while (answer && strcmp(answer->name, name) != 0) {
        answer = answer->next;
    }
    if (!answer) {
        answer = malloc(sizeof *answer);
        if (!answer) {
            abort();
        }
        *answer = (struct answer) {strdup(name), read_value(name, labels, fallback), answers};
        answers = answer;
    }
    pthread_mutex_unlock(&answers_lock);
    return answer->value;
}

int64_t sp_range(const char * name, int64_t lo, int64_t hi) {
    (void) hi; // --set may replace the range, so a point may lie outside it
    return value_of(name, NULL, lo);
}

int sp_choice(const char * name, const char * const * labels) {
    return (int) value_of(name, labels, 0);
}

void sp_assume(bool condition) {
    if (!condition) {
        fputs("shapeproof: this point is left out by sp_assume\n", stderr);
        exit(EXIT_BAD_POINT);
    }
}

void sp_undecided(const char * reason) {
    fprintf(stderr, "shapeproof: undecided: %s\n", reason);
    exit(EXIT_UNDECIDED);
}

void sp_bad_input(const char * message) {
    fprintf(stderr, "shapeproof: error: %s\n", message);
    exit(EXIT_BAD_POINT);
}

// The run that confirms an overrun guards that allocation by its size.
void sp_guard_allocations(void) {}

bool sp_is_proving(void) {
    return false;
}
