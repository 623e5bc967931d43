#include "analyzer/trace/replay.h"

#include "analyzer/trace/child.h"
#include "runtime/native.h"
#include "runtime/tally.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

bool sp_replay(const struct sp_program * native, const char * point, const char * rule, double seconds, bool * happened,
               struct sp_error * error) {
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0}); // inherited
    struct sp_child child = {.awaited = rule ? sp_format(SP_VIOLATION_PREFIX "%s]", rule) : NULL};
    if (!sp_child_start(&child, native, sp_format(SP_POINT_VARIABLE "=%s", point), NULL, 0, error)) {
        return false;
    }
    sp_child_wait(&child, -1, sp_seconds() + seconds);
    int status = sp_child_stop(&child);
    *happened = rule ? child.saw_awaited : WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL;
    return true;
}

bool sp_replay_into(const char * capture, const struct sp_program * native, const char * point, const char * rule,
                    double seconds, struct sp_error * error) {
    struct sp_recipe recipe = *native->recipe;
    recipe.environment = (struct sp_strings) {0};
    sp_strings_extend(&recipe.environment, &native->recipe->environment);
    SP_PUSH(&recipe.environment, sp_format(SP_CAPTURE_VARIABLE "=%s", capture));
    if (rule) {
        SP_PUSH(&recipe.environment, sp_format(SP_WANTED_RULE_VARIABLE "=%s", rule));
    }
    struct sp_child child = {0};
    if (!sp_child_start(&child, &(struct sp_program) {.path = native->path, .recipe = &recipe},
                        sp_format(SP_POINT_VARIABLE "=%s", point), NULL, 0, error)) {
        return false;
    }
    sp_child_wait(&child, -1, sp_seconds() + seconds);
    int status = sp_child_stop(&child);
    return status == 0 || sp_fail(error, "cannot capture the graph at %s: %s", point,
                                  WEXITSTATUS(status) == SP_EXIT_NOT_WRITTEN ? "the file cannot be written"
                                                                             : "the harness did not finish");
}
