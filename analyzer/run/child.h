// A running harness: its process group, and the end of what it wrote to standard error.
#pragma once

#include "analyzer/build/program.h"
#include "base/process.h"

enum { SP_TAIL_BYTES = 1 << 14 };

struct sp_child {
    pid_t process; // 0 if none runs
    int errors;
    size_t tail_size;
    char tail[SP_TAIL_BYTES + 1];
    const char * awaited; // may be NULL
    bool saw_awaited;
};

// `variables` are added to the recipe's. Standard error is added to the descriptors.
bool sp_child_start(struct sp_child * child, const struct sp_program * program, const struct sp_strings * variables,
                    const struct sp_descriptor * descriptors, size_t n_descriptors, struct sp_error * error);
// Reads standard error until `descriptor` is readable or the child has ended. False if `deadline` comes first.
bool sp_child_wait(struct sp_child * child, int descriptor, double deadline);
// Kills the group, and returns the child's wait status.
int sp_child_stop(struct sp_child * child);
void sp_child_forget_output(struct sp_child * child);
// The line that best explains how a run ended: a failed assertion, else the last one. May be empty.
char * sp_child_last_words(const struct sp_child * child);
