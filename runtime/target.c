#include "runtime/target.h"

#include <stdlib.h>
#include <string.h>

// Older ggml has no such function.
__attribute__((weak)) const char * ggml_version(void);

static bool has_change(const struct sp_change_record * change) {
    const char * date = getenv(SP_AS_OF_VARIABLE);
    const char * list = getenv(SP_CHANGES_VARIABLE);
    if (date) {
        return strcmp(date, change->date) >= 0;
    }
    if (list) {
        return strstr(list, change->name) != NULL;
    }
    return !ggml_version || strverscmp(ggml_version(), change->version) >= 0;
}

struct sp_target sp_target_from_environment(void) {
    struct sp_target target = {0};
    const char * backend = getenv(SP_BACKEND_VARIABLE);
    const char * arch = getenv(SP_CUDA_ARCH_VARIABLE);
    if (backend && strcmp(backend, "cuda") == 0) {
        target.cuda_arch = arch ? (int) strtol(arch, NULL, 10) : SP_DEFAULT_CUDA_ARCH;
    }
    for (int i = 0; i < SP_N_CHANGES; i++) {
        target.has[i] = has_change(&sp_changes[i]);
    }
    return target;
}
