#include "runtime/target.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Older ggml has no such function, and most projects no rules of their own.
__attribute__((weak)) const char * ggml_version(void);

const char * sp_linked_ggml_version(void) {
    return ggml_version ? ggml_version() : NULL;
}
__attribute__((weak)) bool sp_project_rules(const struct sp_check * check, const struct sp_tensor * node);

static bool has_change(const struct sp_change_record * change, const char * date, const char * list,
                       const char * version) {
    if (date) {
        return strcmp(date, change->date) >= 0;
    }
    if (list) {
        return strstr(list, change->name) != NULL;
    }
    // Until 0.9, a version was 0.0 and a build number, which says nothing of the date.
    return !version || strncmp(version, "0.0.", strlen("0.0.")) == 0 || strverscmp(version, change->version) >= 0;
}

unsigned sp_missing_changes(const char * date, const char * list, const char * version) {
    unsigned missing = 0;
    for (int i = 0; i < SP_N_CHANGES; i++) {
        missing |= (unsigned) !has_change(&sp_changes[i], date, list, version) << i;
    }
    return missing;
}

struct sp_target sp_target_from_environment(const char * version) {
    const char * backend = getenv(SP_BACKEND_VARIABLE);
    const char * arch = getenv(SP_CUDA_ARCH_VARIABLE);
    struct sp_target target = {.missing =
                                   sp_missing_changes(getenv(SP_AS_OF_VARIABLE), getenv(SP_CHANGES_VARIABLE), version)};
    if (backend && strstr(backend, "cuda")) {
        target.cuda_arch = arch ? (int) strtol(arch, NULL, 10) : SP_DEFAULT_CUDA_ARCH;
    }
    target.cpu = !target.cuda_arch || strstr(backend, "cpu");
    return target;
}

struct sp_target sp_target_of_harness(void) {
    struct sp_target target = sp_target_from_environment(sp_linked_ggml_version());
    const char * uncertain = getenv(SP_UNCERTAIN_VARIABLE);
    target.uncertain = uncertain ? sp_missing_changes(NULL, uncertain, NULL) ^ sp_missing_changes(NULL, "", NULL) : 0;
    target.project_rules = sp_project_rules;
    return target;
}

const char * sp_target_load_rules(struct sp_target * target, const char * path) {
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user names the library
    void * library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    target->project_rules = library ? dlsym(library, "sp_project_rules") : NULL;
    return path && !target->project_rules ? dlerror() : NULL;
}

bool sp_is_date(const char * text) {
    struct tm date = {0};
    if (fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]", text, 0) != 0 || !strptime(text, "%Y-%m-%d", &date)) {
        return false;
    }
    int day = date.tm_mday;
    timegm(&date);
    return date.tm_mday == day;
}

int sp_read_cuda_arch(const char * text) {
    text += strncmp(text, "sm_", strlen("sm_")) == 0 ? strlen("sm_") : 0;
    char * end = NULL;
    double number = strtod(text, &end) * (strchr(text, '.') ? 10 : 1);
    return !*end && number >= 50 && number < 1000 ? (int) (2 * number + 1) / 2 : 0;
}
