// The harness for one kind of node. Its arguments are a backend's number, the number of variables, the two ends of
// each, and the node's words. A word is a polynomial, such as "12+4*0*1" for 12 + 4 * v0 * v1.
#include <shapeproof.h>
#include <stdlib.h>

#include "dispatch/dispatch.h"
#include "dispatch/protocol.h"
#include "runtime/ggml/words.h"
#include "tracer/abi/api.h"

static int64_t evaluate(char * text, const int64_t * variables) {
    uint64_t sum = (uint64_t) strtoll(text, &text, 10);
    while (*text) {
        uint64_t product = (uint64_t) strtoll(text, &text, 10);
        while (*text == '*') {
            product *= (uint64_t) variables[strtol(text + 1, &text, 10)];
        }
        sum += product;
    }
    sp_trace_assume_exact((int64_t) sum);
    return (int64_t) sum;
}

int main(int argc, char ** argv) {
    char ** next = argv + 1;
    enum sp_backend_id backend = (enum sp_backend_id) strtol(*next++, NULL, 10);
    sp_dispatch_open(backend);
    int64_t variables[SP_MAX_VARIABLES], words[SP_MAX_WORDS] = {0};
    for (long i = 0, count = strtol(*next++, NULL, 10); i < count; i++, next += 2) {
        variables[i] =
            sp_range((char[]) {SP_VARIABLE_NAME(i), 0}, strtoll(next[0], NULL, 10), strtoll(next[1], NULL, 10));
    }
    size_t count = 0;
    for (; next < argv + argc; next++) {
        words[count++] = evaluate(*next, variables);
    }
    // The variables' ends are only bounds. These hold of every node that is computed.
    for (size_t at = SP_WORD_TENSORS; at < count; at += SP_TENSOR_WORDS) {
        for (size_t i = 0; i < SP_DIMS; i++) {
            sp_assume(words[at + SP_WORD_NE + i] >= (at == SP_WORD_TENSORS));
        }
    }
    struct ggml_tensor * node = sp_dispatch_node(words, count);
    if (backend != SP_BACKEND_cpu && !sp_dispatch_takes(node)) {
        sp_trace_finish(SP_EXIT_DECLINED);
    }
    sp_dispatch_run(node, (struct sp_ending) {0});
}
