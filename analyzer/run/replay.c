#include "analyzer/run/replay.h"

#include "analyzer/run/child.h"
#include "runtime/settings/native.h"
#include "runtime/settings/tally.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

// `variables` are added to the environment.
static bool run(struct sp_child * child, const struct sp_program * native, const char * point,
                const struct sp_strings * variables, double seconds, int * status, struct sp_error * error) {
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0}); // inherited
    struct sp_strings all = {0};
    SP_PUSH(&all, sp_format(SP_POINT_VARIABLE "=%s", point));
    sp_strings_extend(&all, variables);
    if (!sp_child_start(child, native, &all, NULL, 0, error)) {
        return false;
    }
    sp_child_wait(child, -1, sp_seconds() + seconds);
    *status = sp_child_stop(child);
    return true;
}

#define MAX_GUARD ((uint64_t) 1 << 37)

static bool crashed(int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL;
}

static struct sp_strings variables_for(struct sp_wanted wanted) {
    struct sp_strings variables = {0};
    if (wanted.rule) {
        SP_PUSH(&variables, sp_format(SP_WANTED_RULE_VARIABLE "=%s", wanted.rule));
    }
    if (wanted.node) {
        SP_PUSH(&variables, sp_format(SP_WANTED_NODE_VARIABLE "=%s", wanted.node));
    }
    return variables;
}

bool sp_replay(const struct sp_program * native, const char * point, struct sp_wanted wanted, struct sp_overrun overrun,
               double seconds, bool * happened, struct sp_error * error) {
    struct sp_child child = {.awaited = wanted.rule ? sp_format(SP_VIOLATION_PREFIX "%s]", wanted.rule) : NULL};
    struct sp_strings variables = variables_for(wanted);
    if (overrun.end) {
        SP_PUSH(&variables, sp_format(SP_OVERRUN_VARIABLE "=%" PRIu64 " %" PRIu64, overrun.size,
                                      overrun.end < MAX_GUARD ? overrun.end : MAX_GUARD));
    }
    int status = 0;
    bool ran = run(&child, native, point, &variables, seconds, &status, error);
    *happened = wanted.rule ? child.saw_awaited : crashed(status);
    return ran;
}

struct sp_replayed sp_replay_ending(const struct sp_program * native, const char * point, double seconds,
                                    struct sp_error * error) {
    struct sp_child child = {.awaited = SP_VIOLATION_PREFIX};
    int status = 0;
    run(&child, native, point, &(struct sp_strings) {0}, seconds, &status, error);
    bool lacks_memory = status && sp_ends_with(child.tail, SP_LACKS_MEMORY);
    return (struct sp_replayed) {child.saw_awaited     ? SP_ENDING_FAILS
                                 : lacks_memory        ? SP_ENDING_UNSEEN
                                 : crashed(status)     ? SP_ENDING_FAILS
                                 : WIFSIGNALED(status) ? SP_ENDING_UNSEEN
                                 : status              ? SP_ENDING_REFUSES
                                                       : SP_ENDING_PASSES,
                                 sp_child_last_words(&child)};
}

bool sp_replay_into(const char * capture, const struct sp_program * native, const char * point, struct sp_wanted wanted,
                    double seconds, struct sp_error * error) {
    struct sp_strings variables = variables_for(wanted);
    SP_PUSH(&variables, sp_format(SP_CAPTURE_VARIABLE "=%s", capture));
    struct sp_child child = {0};
    int status = 0;
    if (!run(&child, native, point, &variables, seconds, &status, error)) {
        return false;
    }
    return status == 0 || sp_fail(error, "cannot capture the graph at %s: %s", point,
                                  WEXITSTATUS(status) == SP_EXIT_NOT_WRITTEN ? "the file cannot be written"
                                                                             : "the harness did not finish");
}
