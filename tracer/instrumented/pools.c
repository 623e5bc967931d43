#include "tracer/instrumented/pools.h"

#include "tracer/abi/api.h"

enum { MAX_POOLS = 256 };

static struct sp_pool pools[MAX_POOLS];
static size_t n_pools;

struct sp_pool * sp_pool_find(const void * context) {
    for (size_t i = n_pools; i-- > 0;) {
        if (pools[i].context == context) {
            return &pools[i];
        }
    }
    return NULL;
}

bool sp_pool_add(struct ggml_context * context, uint64_t size) {
    struct sp_pool * pool = sp_pool_find(context);
    if (!pool && n_pools == MAX_POOLS) {
        return false;
    }
    *(pool ? pool : &pools[n_pools++]) = (struct sp_pool) {context, size, 0};
    return true;
}

void sp_pool_remove(const void * context) {
    struct sp_pool * pool = sp_pool_find(context);
    if (pool) {
        const void * memory = ggml_get_mem_buffer(pool->context);
        sp_trace_forget(memory, sp_trace_is_readable(memory) ? ggml_used_mem(pool->context) : 0);
        *pool = pools[--n_pools];
    }
}

bool sp_pool_holds_tensor(const void * object) {
    for (size_t i = 0; i < n_pools; i++) {
        uintptr_t offset = (uintptr_t) object - (uintptr_t) ggml_get_mem_buffer(pools[i].context);
        // Only a pool that holds the object is sure to be there still.
        if (offset < ggml_get_mem_size(pools[i].context) && offset < ggml_used_mem(pools[i].context)) {
            return sp_trace_is_tensor(object);
        }
    }
    return false;
}
