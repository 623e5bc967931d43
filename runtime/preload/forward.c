#include "runtime/preload/forward.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

static bool is_ours(const void * function) {
    Dl_info ours = {0}, theirs = {0};
    return dladdr((const void *) is_ours, &ours) && dladdr(function, &theirs) && ours.dli_fbase == theirs.dli_fbase;
}

// A ggml that came in through dlopen, as in Python, may be hidden from RTLD_NEXT.
void * sp_find_in_ggml(const char * name) {
    void * function = dlsym(RTLD_NEXT, name);
    for (const struct link_map * object = _r_debug.r_map; !function && object; object = object->l_next) {
        void * library = *object->l_name ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        function = library ? dlsym(library, name) : NULL;
        function = function && !is_ours(function) ? function : NULL;
        if (library && !function) { // else it stays open, so that the address stays good
            dlclose(library);
        }
    }
    dlerror();
    return function;
}

// What the checks themselves call. These stay inside this library.
#pragma GCC visibility push(hidden)

#define FORWARD(name)                                                                                                  \
    int64_t name(int64_t w0, int64_t w1) {                                                                             \
        return ((int64_t (*)(int64_t, int64_t)) SP_REAL(name))(w0, w1);                                                \
    }

FORWARD(ggml_backend_buffer_get_usage)
FORWARD(ggml_backend_buffer_is_host)
FORWARD(ggml_backend_dev_description)
FORWARD(ggml_backend_get_device)
FORWARD(ggml_backend_name)
FORWARD(ggml_backend_sched_get_tensor_backend)
FORWARD(ggml_backend_sched_reset)
FORWARD(ggml_blck_size)
FORWARD(ggml_free)
FORWARD(ggml_get_mem_size)
FORWARD(ggml_get_no_alloc)
FORWARD(ggml_graph_n_nodes)
FORWARD(ggml_graph_node)
FORWARD(ggml_graph_nodes)
FORWARD(ggml_is_quantized)
FORWARD(ggml_op_name)
FORWARD(ggml_set_name)
FORWARD(ggml_set_output)
FORWARD(ggml_tensor_overhead)
FORWARD(ggml_type_name)
FORWARD(ggml_type_size)
FORWARD(ggml_used_mem)

int64_t ggml_init(SP_ANY_PARAMETERS) {
    return ((sp_any_function *) SP_REAL(ggml_init))(SP_ANY_WORDS, SP_ANY_FLOATS);
}

const char * ggml_version(void) {
    const char * (*real)(void) = sp_find_in_ggml("ggml_version");
    return real ? real() : NULL;
}

#pragma GCC visibility pop
