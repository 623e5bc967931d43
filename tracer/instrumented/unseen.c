#include "tracer/instrumented/unseen.h"

#include "tracer/abi/api.h"
#include "tracer/instrumented/pools.h"

#include <shapeproof.h>

enum { MAX_DEBTS = 16 };

static struct debt {
    struct ggml_context * context;
    uint64_t bytes; // 0 at this point, but a term
} debts[MAX_DEBTS];
static size_t n_debts;

static struct debt * in_hand;
static uint64_t used_before;

static struct debt * debt_of(const void * context) {
    for (size_t i = 0; i < n_debts; i++) {
        if (debts[i].context == context) {
            return &debts[i];
        }
    }
    return NULL;
}

static uint64_t bytes_used(const struct ggml_context * context) {
    const struct sp_pool * pool = sp_pool_find(context);
    return ggml_used_mem(context) + (pool ? pool->slack : 0);
}

void sp_unseen_begin_call(void * first_argument, bool is_context) {
    in_hand = debt_of(first_argument);
    if (!sp_trace_is_iteration_for_all()) {
        return;
    }
    if (!in_hand && is_context && n_debts < MAX_DEBTS) {
        in_hand = &debts[n_debts++];
        *in_hand = (struct debt) {first_argument, 0};
    }
    if (in_hand) {
        used_before = bytes_used(in_hand->context);
    } else {
        sp_trace_follow_each_iteration();
    }
}

void sp_unseen_end_call(void) {
    if (!in_hand) {
        return;
    }
    const struct sp_pool * pool = sp_pool_find(in_hand->context);
    uint64_t used = bytes_used(in_hand->context);
    if (sp_trace_is_iteration_for_all()) {
        // Tensors whose size follows the index add up to no multiple of one iteration's.
        sp_trace_concretize((int64_t) (used - used_before), "it is the size of a tensor's data in a summarised loop");
        in_hand->bytes += (uint64_t) sp_trace_value((int64_t) (used - used_before)) * sp_trace_unseen_iterations();
    }
    if (used + in_hand->bytes > (pool ? pool->size : ggml_get_mem_size(in_hand->context))) {
        sp_undecided("ggml overfilled a memory pool");
    }
    in_hand = NULL;
}

void sp_unseen_concretize(const void * context) {
    const struct debt * debt = debt_of(context);
    if (debt) {
        sp_trace_concretize((int64_t) debt->bytes, "it decides how full a memory pool is");
    }
}

void sp_unseen_forget(const void * context) {
    struct debt * debt = debt_of(context);
    if (debt) {
        *debt = debts[--n_debts];
    }
}
