// For the preloaded library, which stands in front of a ggml that it is not linked to.
#pragma once

#define SP_EXPORT __attribute__((visibility("default")))

// Ends the program if no loaded library has it.
void * sp_need_in_ggml(const char * name);

// ggml's own function, looked up once.
#define SP_REAL(name)                                                                                                  \
    __extension__({                                                                                                    \
        static void * _Atomic found;                                                                                   \
        void * function = __c11_atomic_load(&found, __ATOMIC_RELAXED);                                                 \
        function ? function : (found = sp_need_in_ggml(#name));                                                        \
    })
