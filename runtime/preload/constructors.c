// Stands in front of each function that has a contract and makes a tensor, to see who calls it and with what.
#include "runtime/preload/constructors.h"

#include "runtime/watch/makers.h"

SP_PER_THREAD struct sp_construction current;

const struct sp_construction * sp_construction_now(void) {
    return current.function ? &current : NULL;
}

static void leave(const bool * is_outermost) {
    current.function = *is_outermost ? NULL : current.function;
}

static void * first_use(const char * name) {
    sp_catch_deaths(false);
    return sp_need_in_ggml(name);
}

struct constructor {
    const char *function, *signature;
    sp_any_function * _Atomic real;
};

// ggml calls its own constructors through here too. What those make belongs to the outermost call.
__attribute__((noinline)) static int64_t construct(struct constructor * constructor, const void * caller,
                                                   const int64_t * w, const float * f) {
    sp_any_function * real = __c11_atomic_load(&constructor->real, __ATOMIC_RELAXED);
    real = real ? real : (constructor->real = first_use(constructor->function));
    __attribute__((cleanup(leave))) const bool is_outermost = !current.function;
    if (is_outermost) {
        current = (struct sp_construction) {constructor->function, constructor->signature, caller, w, f};
    }
    int64_t tensor = real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14],
                          f[0], f[1], f[2], f[3], f[4], f[5]);
    sp_maker_note((struct sp_maker) {(const void *) tensor, current.function, current.caller});
    return tensor;
}

#define SP_CONSTRUCTOR(name, signature)                                                                                \
    SP_EXPORT int64_t name(SP_ANY_PARAMETERS) {                                                                        \
        static struct constructor constructor = {#name, signature, NULL};                                              \
        return construct(&constructor, __builtin_return_address(0), (const int64_t[]) {SP_ANY_WORDS},                  \
                         (const float[]) {SP_ANY_FLOATS});                                                             \
    }

#include "runtime/constructors.def"
