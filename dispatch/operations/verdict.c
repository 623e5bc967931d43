#include "dispatch/operations/verdict.h"

#include <shapeproof.h>
#include <string.h>

#include "dispatch/dispatch.h"
#include "dispatch/operations/comparison.h"
#include "rules/backend.h"
#include "runtime/ggml/words.h"
#include "runtime/harness/host.h"
#include "tracer/abi/api.h"

static enum sp_backend_id backend;

// A custom operation is the program's own code, and the constructor of the last always aborts.
const char * sp_operation_choose(void) {
    static const char * names[GGML_OP_COUNT + 1];
    for (int i = 0, count = 0; i < GGML_OP_COUNT; i++) {
        const char * name = ggml_op_name((enum ggml_op) i);
        if (sp_op_computes(name) && !strstr(name, "CUSTOM") && strcmp(name, "FLASH_ATTN_BACK") != 0) {
            names[count++] = name;
        }
    }
    return names[sp_choice("op", names)];
}

void sp_operation_open(void) {
    static const char * names[SP_N_BACKENDS + 1];
    enum sp_backend_id ids[SP_N_BACKENDS];
    for (int i = 0, count = 0; i < SP_N_BACKENDS; i++) {
        if (sp_host_target()->devices[i]) {
            ids[count] = (enum sp_backend_id) i;
            names[count++] = sp_backends[i]->name;
        }
    }
    backend = ids[sp_choice("backend", names)];
    sp_dispatch_open(backend);
}

void sp_operation_run(const struct ggml_tensor * node) {
    int64_t words[SP_MAX_WORDS];
    struct ggml_tensor * placed = sp_dispatch_node(words, sp_node_words(node, words));
    sp_host_note_graph(true);
    sp_assume(!ggml_is_empty(node));
    if (sp_choice("rule_book", (const char * const[]) {"unused", "compared", NULL})) {
        sp_compare_with_book(backend, node, placed);
    }
    if (!sp_dispatch_takes(placed)) {
        sp_trace_finish(0);
    }
    sp_dispatch_run(placed, (struct sp_ending) {node, NULL});
}
