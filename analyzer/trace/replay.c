#include "analyzer/trace/replay.h"

#include "analyzer/trace/child.h"
#include "runtime/native.h"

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
