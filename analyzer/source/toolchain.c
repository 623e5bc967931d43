#include "analyzer/source/toolchain.h"

#include "base/file.h"
#include "base/process.h"

#include <clang-c/Index.h>

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static const char * prefix;

// An installed package can be anywhere, and the loader has already found its libraries.
static void find_prefix(void) {
    Dl_info library = {0};
    dladdr((const void *) clang_createIndex, &library);
    prefix = sp_path_resolve(sp_path_resolve(".", sp_path_parent(library.dli_fname)), "..");
}

const char * sp_toolchain(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_prefix);
    return prefix;
}

char * sp_tool(const char * name) {
    return sp_format("%s/bin/%s", sp_toolchain(), name);
}

bool sp_is_system_file(const char * path) {
    const char * rest = sp_path_under(path, sp_toolchain());
    return sp_path_under(path, "/usr/include") ||
           (rest && (sp_starts_with(rest, "bin/") || sp_starts_with(rest, "lib/") || sp_starts_with(rest, "include/") ||
                     sp_starts_with(rest, SP_CUDA_HEADERS "/") || sp_starts_with(rest, "x86_64-conda-linux-gnu/")));
}

// lld takes each % in the output's path for a random digit of its temporary file.
bool sp_link(struct sp_strings * command, const char * path, char ** output) {
    bool is_safe = !strchr(path, '%');
    sp_strings_extend(command, SP_STRINGS("-o", is_safe ? path : basename(path)));
    return sp_process_run(command, is_safe ? NULL : sp_path_parent(path), output);
}
