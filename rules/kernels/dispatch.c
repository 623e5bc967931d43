// Applies an operation's row of the table to a node, on the backend that would compute it.
#include "rules/kernels/kernel.h"
#include "rules/node.h"

#include <string.h>

enum { N_REMEMBERED = 251 };

const struct sp_kernel * sp_kernel_find(const char * op) {
    static const struct sp_kernel * remembered[N_REMEMBERED]; // by the name's address
    const struct sp_kernel ** slot = &remembered[(uintptr_t) op % N_REMEMBERED];
    const struct sp_kernel * row = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (!row || strcmp(row->op, op) != 0) {
        for (row = sp_kernels; row->op && (row->op[0] != op[0] || strcmp(row->op, op) != 0);) {
            row++;
        }
        row = row->op ? row : NULL;
        __atomic_store_n(slot, row, __ATOMIC_RELAXED);
    }
    return row;
}

static bool has_layout(const struct sp_tensor * tensor, enum sp_layout layout) {
    switch (layout) {
    case SP_ROWS:
        return sp_tensor_has_contiguous_rows(tensor);
    case SP_DENSE:
        return tensor->nb[0] == tensor->type.size;
    case SP_PACKED_2:
    case SP_PACKED_1:
    case SP_PACKED:
        return sp_tensor_is_packed(tensor, (int) (SP_PACKED - layout), SP_DIMS);
    case SP_GAPLESS:
        return sp_tensor_is_contiguously_allocated(tensor);
    default:
        return true;
    }
}

static bool has_type(const struct sp_tensor * node, int index, unsigned types) {
    const struct sp_tensor * source = node->sources[index];
    return types & SP_LIKE_FIRST ? sp_tensor_has_type(source, node->sources[0]->type.name)
                                 : !types || sp_tensor_is_a(source, types);
}

static bool meets(const struct sp_tensor * node, const struct sp_need * needs) {
    bool met = true;
    for (int i = 0; i < SP_MAX_NEEDS && node->sources[i]; i++) {
        met &= has_type(node, i, needs[i].types) && has_layout(node->sources[i], needs[i].layout);
    }
    return met;
}

static bool check_needs(const struct sp_check * check, const struct sp_tensor * node, const struct sp_need * needs,
                        bool cuda) {
    static const char * const roles[SP_MAX_NEEDS] = {"src0", "src1", "src2", "src3", "src4", "src5", "src6"};
    static const char * const wanted[] = {[SP_ROWS] = "the kernel needs contiguous rows",
                                          [SP_DENSE] = "the kernel needs nb0 to be the size of one element",
                                          [SP_PACKED_2] =
                                              "the kernel needs contiguous rows, and no gap along dimension 3",
                                          [SP_PACKED_1] = "the kernel allows gaps between rows only",
                                          [SP_PACKED] = "the kernel needs a contiguous operand",
                                          [SP_GAPLESS] = "the kernel needs an operand with no gaps"};
    for (int i = 0; i < SP_MAX_NEEDS && node->sources[i]; i++) {
        const struct sp_tensor * source = node->sources[i];
        bool typed = has_type(node, i, needs[i].types);
        if (!typed || !has_layout(source, needs[i].layout)) {
            enum sp_rule rule = typed  ? (cuda ? SP_RULE_CUDA_LAYOUT : SP_RULE_CPU_LAYOUT)
                                : cuda ? SP_RULE_CUDA_TYPE
                                       : SP_RULE_CPU_TYPE;
            const char * message = typed ? wanted[needs[i].layout] : "the kernel does not take an operand of this type";
            return sp_violate(check, &(struct sp_violation) {.rule = rule,
                                                             .message = message,
                                                             .roles = {{"result", node}, {roles[i], source}}});
        }
    }
    return true;
}

static bool check_cpu(const struct sp_check * check, const struct sp_kernel * kernel, const struct sp_tensor * node) {
    return check_needs(check, node, kernel->cpu, false) && (!kernel->cpu_more || kernel->cpu_more(check, node));
}

static bool check_backends(const struct sp_check * check, const struct sp_kernel * kernel,
                           const struct sp_tensor * node) {
    const struct sp_target * target = check->target;
    if (!target->cuda_arch) {
        return !target->cpu || check_cpu(check, kernel, node);
    }
    if (meets(node, kernel->cuda_takes) && (!kernel->cuda_takes_more || kernel->cuda_takes_more(check, node))) {
        bool holds =
            check_needs(check, node, kernel->cuda, true) && (!kernel->cuda_more || kernel->cuda_more(check, node));
        return (!target->cpu || check_cpu(check, kernel, node)) && holds;
    }
    if (!check_cpu(check, kernel, node)) {
        return false;
    }
    sp_violate(check, &(struct sp_violation) {
                          .rule = SP_RULE_CUDA_FALLBACK,
                          .message = "CUDA does not take this node, so the CPU computes it",
                          .roles = {{"result", node}, {"src0", node->sources[0]}, {"src1", node->sources[1]}}});
    return true;
}

// The constructor asserts this too, but a program may change a tensor afterwards.
static bool check_product(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    bool is_plain = sp_tensor_has_op(node, "MUL_MAT");
    return !(is_plain || sp_tensor_has_op(node, "MUL_MAT_ID")) ||
           (SP_REQUIRE(check, a->ne[0] == b->ne[0], MUL_MAT_INNER, "mul_mat operands disagree in dimension 0", {"a", a},
                       {"b", b}) &&
            (!is_plain ||
             SP_REQUIRE(check, sp_divides(a->ne[2], b->ne[2]) & sp_divides(a->ne[3], b->ne[3]), MUL_MAT_BROADCAST,
                        "b's dimensions 2 and 3 are not multiples of a's", {"a", a}, {"b", b})));
}

bool sp_op_computes(const char * op) {
    static const char * const views[] = {"NONE", "VIEW", "RESHAPE", "PERMUTE", "TRANSPOSE"};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        if (views[i][0] == op[0] && strcmp(views[i], op) == 0) {
            return false;
        }
    }
    return true;
}

bool sp_check_kernels(const struct sp_check * check, const struct sp_tensor * node) {
    if (!sp_op_computes(node->op) || sp_tensor_is_empty(node)) {
        return true;
    }
    const struct sp_kernel * kernel = sp_kernel_find(node->op);
    for (int i = 0; kernel && i < kernel->n_sources; i++) {
        if (!SP_REQUIRE(check, node->sources[i] != NULL, ARGUMENT, "an operand is missing", {"result", node})) {
            return false;
        }
    }
    if (!check_product(check, node)) {
        return false;
    }
    // Each is asked, since a finding of one may have been accepted.
    bool holds = sp_check_writes(check, node);
    holds &= !kernel || check_backends(check, kernel, node);
    return (!check->target->project_rules || check->target->project_rules(check, node)) && holds;
}

bool sp_has_kernel_rules(const char * op) {
    return !sp_op_computes(op) || sp_kernel_find(op);
}
