// The types and layouts that ops.def lists for each operand.
#include "rules/backend.h"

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

bool sp_needs_are_met(const struct sp_need * needs, const struct sp_tensor * node) {
    bool met = true;
    for (int i = 0; i < SP_MAX_NEEDS && node->sources[i]; i++) {
        met &= has_type(node, i, needs[i].types) && has_layout(node->sources[i], needs[i].layout);
    }
    return met;
}

bool sp_needs_check(const struct sp_check * check, const struct sp_need * needs, const struct sp_tensor * node,
                    enum sp_rule of_type, enum sp_rule of_layout) {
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

            const char * message = typed ? wanted[needs[i].layout] : "the kernel does not take an operand of this type";
            return sp_violate(check, &(struct sp_violation) {.rule = typed ? of_layout : of_type,
                                                             .message = message,
                                                             .roles = {{"result", node}, {roles[i], source}}});
        }
    }
    return true;
}
