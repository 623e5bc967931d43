#include "rules/backend.h"

#include "rules/backends/cuda/cuda.h"

#include <stdlib.h>
#include <string.h>

static bool takes(const struct sp_check * check, const struct sp_op * op, const struct sp_tensor * node) {
    return (sp_cuda_took_untested(check, node) || sp_needs_are_met(op->cuda_takes, node)) &&
           (!op->cuda_takes_more || op->cuda_takes_more(check, node));
}

static bool check_node(const struct sp_check * check, const struct sp_op * op, const struct sp_tensor * node) {
    return sp_needs_check(check, op->cuda, node, SP_RULE_CUDA_TYPE, SP_RULE_CUDA_LAYOUT) &&
           (!op->cuda_more || op->cuda_more(check, node)) &&
           (!sp_cuda_took_untested(check, node) || sp_cuda_untested(check, node));
}

// The scheduler cannot move a node away from the tensor that it writes into.
static bool check_declined(const struct sp_check * check, const struct sp_op * op, const struct sp_tensor * node) {
    (void) op;
    return SP_REQUIRE(check, !sp_tensor_has_op(node, "SET_ROWS") || node->in_compute_buffer, CUDA_PLACEMENT,
                      "CUDA does not write rows of this type, and the CPU cannot write to a cache on the device",
                      {"cache", node}, {"rows", node->sources[0]});
}

// What a kernel does with an address or an index is not seen from the host.
static bool is_in_host_code(const struct sp_violation * violation) {
    enum sp_rule rule = violation->rule;
    return sp_violation_effect(violation) == SP_EFFECT_ABORTS &&
           (rule == SP_RULE_CUDA_TYPE || rule == SP_RULE_CUDA_LAYOUT || rule == SP_RULE_CUDA_COPY ||
            rule == SP_RULE_CUDA_GRID_LIMIT || rule == SP_RULE_CUDA_SIZE_LIMIT ||
            rule == SP_RULE_CUBLAS_LEADING_DIMENSION);
}

// 90, 9.0 and sm_90 name the same cards.
static int read_device(const char * text) {
    text += strncmp(text, "sm_", strlen("sm_")) == 0 ? strlen("sm_") : 0;
    char * end = NULL;
    double number = strtod(text, &end) * (strchr(text, '.') ? 10 : 1);
    return !*end && number >= 50 && number < 1000 ? (int) (2 * number + 1) / 2 : 0;
}

const struct sp_backend sp_cuda_backend = {
    "cuda",
    "CUDA",
    takes,
    check_node,
    check_declined,
    is_in_host_code,
    {SP_RULE_CUDA_FALLBACK, "CUDA does not take this node, so the CPU computes it"},
    {90, "compute capability", "--cuda-arch", "SHAPEPROOF_CUDA_ARCH",
     "give a compute capability of 50 or more, such as 90", read_device}};
