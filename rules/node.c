#include "rules/node.h"

static void ignore(const struct sp_violation * violation, void * context) {
    (void) violation;
    (void) context;
}

bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_check quiet = {check->target, ignore, NULL};
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = node->sources[i];
        if (source && !sp_check_layout(sp_tensor_has_op(source, "NONE") ? check : &quiet, source)) {
            return false;
        }
    }
    return sp_check_layout(check, node) && sp_check_kernels(check, node);
}
