// Puts sp_fatal_begin ahead of the program's abort callback, which may exit.
#include "runtime/ggml/hook.h"
#include "runtime/harness/fatal.h"

#include <stddef.h>

sp_abort_callback * ggml_set_abort_callback(sp_abort_callback * callback); // older headers lack it

sp_abort_callback * sp_fatal_callback;

HOOK(sp_abort_callback *, ggml_set_abort_callback, sp_abort_callback * callback) {
    sp_abort_callback * previous = sp_fatal_callback;
    sp_fatal_callback = callback;
    if (REAL(ggml_set_abort_callback)) {
        REAL(ggml_set_abort_callback)(callback ? sp_fatal_call_back : NULL);
    }
    return previous;
}
