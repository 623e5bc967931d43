#include "runtime/ggml/describe.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>

void sp_append_plainly(char ** text, const char * words) {
    for (; *words; words++) {
        sp_append(text, "%c", iscntrl((unsigned char) *words) ? '?' : *words);
    }
}

static void append_layout(char ** text, const struct sp_tensor * t) {
    sp_append_plainly(text, *t->name ? t->name : "(unnamed)");
    sp_append(text,
              "  %s  ne [%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 "]  nb [%" PRIu64 ", %" PRIu64 ", %" PRIu64
              ", %" PRIu64 "]\n",
              t->type.name, t->ne[0], t->ne[1], t->ne[2], t->ne[3], t->nb[0], t->nb[1], t->nb[2], t->nb[3]);
}

void sp_append_role(char ** text, struct sp_role role) {
    const struct sp_tensor * tensor = role.tensor;
    sp_append(text, "  %-12s ", role.name);
    append_layout(text, tensor);
    if (tensor->parent) {
        sp_append(text, "%17sa view at offset %" PRIu64 " of ", "", tensor->offset);
        append_layout(text, tensor->parent);
    }
}
