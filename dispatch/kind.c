// The harness for one kind of node. Its arguments are a backend's number, the number of variables, the two ends of
// each, and the words of a node, or of several that may be fused. A word is a polynomial, such as "12+4*0*1" for 12 + 4
// * v0 * v1.
#include <shapeproof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dispatch/dispatch.h"
#include "dispatch/protocol.h"
#include "dispatch/survey.h"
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

static int64_t any_parameter(void) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, SP_FREE_PREFIX "%d", count++);
    return sp_range(name, INT32_MIN, INT32_MAX);
}

// Returns the arguments that are left.
static char ** read_node(char ** next, const int64_t * variables, struct sp_chain * chain) {
    int64_t words[SP_MAX_WORDS] = {0};
    size_t count = 0;
    for (; **next != *SP_END_OF_NODE; next++) {
        words[count++] = **next == *SP_FREE_WORD ? any_parameter() : evaluate(*next, variables);
    }
    // The variables' ends are only bounds. These hold of every node that is computed.
    for (size_t at = SP_WORD_TENSORS; at < count; at += SP_TENSOR_WORDS) {
        for (size_t i = 0; i < SP_DIMS; i++) {
            sp_assume(words[at + SP_WORD_NE + i] >= (at == SP_WORD_TENSORS));
        }
    }
    struct ggml_tensor * node = chain->nodes[chain->count++] = sp_dispatch_node(words, count);
    node->flags = strcmp(*next, SP_END_OF_OUTPUT) == 0 ? GGML_TENSOR_FLAG_OUTPUT : 0;
    return next + 1;
}

int main(int argc, char ** argv) {
    char ** next = argv + 1;
    enum sp_backend_id backend = (enum sp_backend_id) strtol(*next++, NULL, 10);
    sp_dispatch_open(backend);
    if (strcmp(*next, SP_SURVEY) == 0) {
        sp_survey(next[1]);
    }
    int64_t variables[SP_MAX_VARIABLES];
    for (long i = 0, count = strtol(*next++, NULL, 10); i < count; i++, next += 2) {
        variables[i] =
            sp_range((char[]) {SP_VARIABLE_NAME(i), 0}, strtoll(next[0], NULL, 10), strtoll(next[1], NULL, 10));
    }
    struct sp_chain chain = {0};
    while (next < argv + argc) {
        next = read_node(next, variables, &chain);
    }
    if (backend != SP_BACKEND_cpu && !sp_dispatch_takes(&chain)) {
        sp_dispatch_explain_refusal();
        sp_trace_finish(chain.count == 1 ? SP_EXIT_DECLINED : 0);
    }
    sp_dispatch_run(&chain, (struct sp_ending) {0});
}
