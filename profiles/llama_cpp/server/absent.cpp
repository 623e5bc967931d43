// What the server needs of the parts that are not compiled. A run that calls anything else in them is undecided.
#include <mtmd.h>

// NOLINTBEGIN(misc-use-internal-linkage): the build generates these
int LLAMA_BUILD_NUMBER;
const char *LLAMA_COMMIT = "", *LLAMA_COMPILER = "", *LLAMA_BUILD_TARGET = "";

int llama_build_number() {
    return 0;
}

const char * llama_commit() {
    return "";
}

const char * llama_compiler() {
    return "";
}

const char * llama_build_target() {
    return "";
}

const char * llama_build_info() {
    return "";
}
// NOLINTEND(misc-use-internal-linkage)

mtmd_context_params mtmd_context_params_default() {
    return {};
}

const char * mtmd_default_marker() {
    return "<media>";
}

extern "C" void mtmd_helper_log_set() {}
