// Prints the mean seconds of a trace at the usual point of a check's first setting, once the harness has started.
#include "bench/planned.h"

#include <stdio.h>

static const int n_traces = 32;

int main(int argc, const char ** argv) {
    (void) argc;
    struct planned * planned = planned_open(argv + 1);
    if (planned_trace(planned, 0)->outcome != SP_OUTCOME_FINISHED) {
        exit_on_error(&(struct sp_error) {"the usual point does not run to its end"});
    }
    double start = sp_seconds();
    for (int i = 0; i < n_traces; i++) {
        planned_trace(planned, 0);
    }
    printf("%.9f\n", (sp_seconds() - start) / n_traces);
    sp_runner_close(&planned->runner);
    return 0;
}
