#include "runtime/preload/forward.h"
#include "runtime/watch/session.h"

__attribute__((constructor)) static void start(void) {
    sp_session_expect_graphs();
}

void * sp_need_in_ggml(const char * name) {
    void * function = sp_find_in_ggml(name);
    if (!function) {
        sp_session_refuse("this program's ggml has no %s, so it cannot be checked", name);
    }
    return function;
}
