#include "analyzer/lint/rules.h"

#include "base/text.h"

const struct sp_rule_entry sp_lint_rules[SP_N_LINT_RULES] = {
    [SP_LINT_BYTES] = {"lint-bytes", SP_EFFECT_WRONG,
                       "A stride or an offset is a count of elements, where ggml wants bytes.",
                       "ggml_view_1d(ctx, t, 8, t->ne[0] / 2)", "",
                       "Pass the count through ggml_row_size, or multiply it by the tensor's nb."},
    [SP_LINT_STRIDE_AXIS] = {"lint-stride-axis", SP_EFFECT_WRONG,
                             "A view takes its extent from one axis of its parent, and the stride for it from another.",
                             "ggml_view_2d(ctx, t, 8, t->ne[1], t->nb[2], 0)", "", "Pair each ne[i] with nb[i]."},
    [SP_LINT_STRIDE_TENSOR] =
        {"lint-stride-tensor", SP_EFFECT_WRONG,
         "A view takes a stride from another tensor than its parent. That is right only while their layouts agree.",
         "ggml_view_2d(ctx, t, 8, t->ne[1], u->nb[1], 0)", "--enable lint-stride-tensor",
         "Take the stride from the tensor that is viewed."},
    [SP_LINT_NARROW] =
        {"lint-narrow-product", SP_EFFECT_WRONG,
         "A size or an offset is multiplied in 32 bits, and only then widened. It wraps if the factors can be large.",
         "ggml_view_1d(ctx, t, 8, rows * columns * sizeof(float))", "--enable lint-narrow-product",
         "Make the first factor an int64_t or a size_t."},
    [SP_LINT_TYPE_SIZE] =
        {"lint-type-size", SP_EFFECT_WRONG,
         "ggml_type_size is the size of a block. Times a count of elements, it is too large for a quantized type.",
         "ggml_view_1d(ctx, t, 32, ggml_type_size(type) * t->ne[0])", "", "Use ggml_row_size(type, count)."},
    [SP_LINT_SHAPE] = {"lint-constant-shape", SP_EFFECT_ABORTS,
                       "Shapes that are written out in the source break an assertion of ggml's.",
                       "ggml_mul_mat(ctx, F32(512, rows), F32(515, columns))", "",
                       "Derive both extents from one constant."},
};

const struct sp_rule_entry * sp_any_rule_at(size_t index) {
    return index < SP_N_RULES                     ? &sp_rules[index]
           : index - SP_N_RULES < SP_N_LINT_RULES ? &sp_lint_rules[index - SP_N_RULES]
                                                  : NULL;
}

const struct sp_rule_entry * sp_any_rule_find(const char * id) {
    size_t index = 0;
    while (sp_any_rule_at(index) && !sp_equal(sp_any_rule_at(index)->id, id)) {
        index++;
    }
    return sp_any_rule_at(index);
}
