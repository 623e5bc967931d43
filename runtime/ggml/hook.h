// Stands in front of a function of ggml: through the linker's --wrap where ggml is linked from source (SP_WRAP_GGML),
// else by being found first by the dynamic loader.
#pragma once

#ifdef SP_WRAP_GGML
#define HOOK(result, name, ...)                                                                                        \
    __attribute__((weak)) result __real_##name(__VA_ARGS__);                                                           \
    result __wrap_##name(__VA_ARGS__)
#define REAL(name) __real_##name
#elif defined(SP_PRELOAD)
#include "runtime/ggml/real.h"
#define HOOK(result, name, ...) SP_EXPORT result name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&(name))) SP_REAL(name))
#else
#include <dlfcn.h>
#define HOOK(result, name, ...) result name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))
#endif
