#include "runtime/ggml/probe.h"

#include <ggml.h>

#include <string.h>

bool sp_ggml_structs_are_known(void) {
    enum { POOL_BYTES = 1 << 14, OFFSET = 6 };
    struct ggml_context * context = ggml_init((struct ggml_init_params) {POOL_BYTES, NULL, true});
    if (!context) {
        return false;
    }
    struct ggml_tensor * parent = ggml_set_name(ggml_new_tensor_4d(context, GGML_TYPE_F16, 3, 5, 7, 11), "probe");
    const struct ggml_tensor * view = ggml_view_1d(context, parent, 2, OFFSET);
    ggml_set_output(parent);
    // The enums come last: with another layout they could index past ggml's tables.
    bool known = memcmp(parent->ne, (int64_t[]) {3, 5, 7, 11}, sizeof parent->ne) == 0 &&
                 memcmp(parent->nb, (size_t[]) {2, 6, 30, 210}, sizeof parent->nb) == 0 && !parent->buffer &&
                 parent->flags == GGML_TENSOR_FLAG_OUTPUT && view->src[0] == parent && view->view_src == parent &&
                 view->view_offs == OFFSET && view->op_params[0] == OFFSET &&
                 strncmp(parent->name, "probe", sizeof "probe") == 0 && parent->op == GGML_OP_NONE &&
                 parent->type == GGML_TYPE_F16 && strcmp(ggml_op_name(view->op), "VIEW") == 0;
    ggml_free(context);
    return known;
}
