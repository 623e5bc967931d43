// Which kernel rules each operation has, and those of the CPU.
#include "rules/cuda.h"
#include "rules/node.h"

#include <stddef.h>
#include <string.h>

static bool check_cpu_mul_mat(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    return SP_REQUIRE(check, (a->nb[0] == a->type.size) & (b->nb[0] == b->type.size), MUL_MAT_ELEMENT_STRIDE,
                      "mul_mat needs the elements of each row to be adjacent", {"a", a}, {"b", b});
}

// What CUDA refuses goes to the CPU, so the CPU's condition decides on both.
static bool check_cpu_concat(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    if (!node->type.quantized) {
        return true;
    }
    if (check->target->has[SP_CHANGE_CONCAT_TAKES_GAPS]) {
        return SP_REQUIRE(check, sp_tensor_has_contiguous_rows(a) & sp_tensor_has_contiguous_rows(b), QUANTIZED_CONCAT,
                          "quantized concat needs contiguous rows", {"a", a}, {"b", b});
    }
    return SP_REQUIRE(check, sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b), QUANTIZED_CONCAT,
                      "before 2026-07-15, quantized concat needs contiguous operands", {"a", a}, {"b", b});
}

static bool has_no_kernel(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    (void) node;
    return true;
}

struct kernel_rules {
    const char * op;
    bool (*cpu)(const struct sp_check * check, const struct sp_tensor * node);
    bool (*cuda)(const struct sp_check * check, const struct sp_tensor * node);
};

static const struct kernel_rules * find(const char * op) {
    static const struct kernel_rules table[] = {
        {"NONE", has_no_kernel, has_no_kernel},
        {"VIEW", has_no_kernel, has_no_kernel},
        {"RESHAPE", has_no_kernel, has_no_kernel},
        {"PERMUTE", has_no_kernel, has_no_kernel},
        {"TRANSPOSE", has_no_kernel, has_no_kernel},
        {"MUL_MAT", check_cpu_mul_mat, sp_check_cuda_mul_mat},
        {"MUL_MAT_ID", check_cpu_mul_mat, NULL},
        {"CONCAT", check_cpu_concat, sp_check_cuda_concat},
        {"NORM", NULL, sp_check_cuda_norm},
        {"RMS_NORM", NULL, sp_check_cuda_norm},
        {"L2_NORM", NULL, sp_check_cuda_norm},
        {"SOFT_MAX", NULL, sp_check_cuda_soft_max},
        {"FLASH_ATTN_EXT", NULL, sp_check_cuda_flash_attention},
        {"SSM_SCAN", NULL, sp_check_cuda_ssm_scan},
        {NULL, NULL, NULL},
    };
    const struct kernel_rules * row = table;
    while (row->op && (row->op[0] != op[0] || strcmp(row->op, op) != 0)) {
        row++;
    }
    return row;
}

bool sp_check_kernels(const struct sp_check * check, const struct sp_tensor * node) {
    const struct kernel_rules * rules = find(node->op);
    if (!rules->op || sp_tensor_is_empty(node)) {
        return true;
    }
    return (!rules->cpu || rules->cpu(check, node)) &&
           (!rules->cuda || !check->target->cuda_arch || rules->cuda(check, node));
}

bool sp_has_kernel_rules(const char * op, bool cuda) {
    return (cuda ? find(op)->cuda : find(op)->cpu) != NULL;
}
