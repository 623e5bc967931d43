#include "dispatch/dispatch.h"

#include <shapeproof.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dispatch/node.h"
#include "runtime/ggml/adapter.h"
#include "runtime/harness/host.h"
#include "tracer/abi/api.h"

enum { MAX_MESSAGE = 400 };

#define SP_BACKEND(name, device) extern const struct sp_driver sp_##name##_driver __attribute__((weak));
#include "rules/backends.def"
#undef SP_BACKEND

static const struct sp_driver * driver;
static ggml_backend_t backend;
static struct ggml_cgraph * graph;
static const struct ggml_tensor * current; // NULL until the backend has a node
static struct sp_ending chosen_ending;

void sp_dispatch_open(enum sp_backend_id id) {
    static const struct sp_driver * const drivers[] = {
#define SP_BACKEND(name, device) &sp_##name##_driver,
#include "rules/backends.def"
#undef SP_BACKEND
    };
    enum { N_NODES = 16 };
    driver = drivers[id];
    backend = driver->open(sp_host_target()->devices[id]);
    if (!backend) {
        sp_undecided("the backend does not start");
    }
    sp_memory_open(backend, driver->reads_addresses);
    struct ggml_init_params params = {ggml_graph_overhead_custom(N_NODES, false), NULL, true};
    graph = ggml_new_graph_custom(ggml_init(params), N_NODES, false);
}

bool sp_dispatch_takes(const struct ggml_tensor * node) {
    current = node;
    return ggml_backend_supports_op(backend, node);
}

static __attribute__((noreturn)) void finish(struct sp_violation * violation) {
    static struct sp_neighbourhood storage;
    if (chosen_ending.judge) {
        chosen_ending.judge(violation);
    }
    struct sp_tensor * node = violation && chosen_ending.shown ? sp_read_node(chosen_ending.shown, &storage) : NULL;
    if (node) {
        node->origin = NULL; // the backend's line is the place
        violation->roles[0] = (struct sp_role) {"result", node};
        violation->roles[1] = (struct sp_role) {"src0", node->sources[0]};
        violation->roles[2] = (struct sp_role) {"src1", node->sources[1]};
    }
    if (violation) {
        sp_host_report(violation, node);
    }
    sp_trace_finish(0);
}

void sp_dispatch_pass(void) {
    finish(NULL);
}

void sp_dispatch_fail(enum sp_rule rule, const char * message) {
    finish(&(struct sp_violation) {.rule = rule, .message = message});
}

static void fail_by_overflow(void) {
    finish(&(struct sp_violation) {.rule = driver->of_overflow,
                                   .message = "a number that does not fit in its 32 bits is used here",
                                   .is_uncertain = true});
}

// Whether it is a stride of the node that addresses something, or else one that addresses nothing, in any usual unit.
static bool is_stride(int64_t number, bool addresses) {
    bool found = false;
    for (int place = 0; current && place <= GGML_MAX_SRC; place++) {
        const struct ggml_tensor * tensor = place ? current->src[place - 1] : current;
        for (int i = 0; tensor && i < SP_DIMS; i++) {
            int64_t stride = (int64_t) tensor->nb[i], size = (int64_t) ggml_type_size(tensor->type);
            if (sp_trace_is_same(number, stride) || sp_trace_is_same(number * size, stride) ||
                sp_trace_is_same(2 * number * size, stride)) {
                found |= (tensor->ne[i] > 1) == addresses;
            }
        }
    }
    return found;
}

// ggml passes all four strides, and one along an axis of one element may well be cut short. So may one that was worked
// out anew, for all that can be told here.
static bool does_harm(const char * name, int64_t number) {
    bool is_called_a_stride = (name[0] == 'n' && name[1] == 'b') || name[0] == 's';
    bool addresses = is_stride(number, true), is_idle = is_stride(number, false);
    return !is_called_a_stride || addresses & !is_idle;
}

void sp_dispatch_narrowed(const char * name, int32_t value, bool is_signed) {
    int64_t number = sp_trace_unwrapped(value);
    bool fits = number <= (is_signed ? INT32_MAX : (int64_t) UINT32_MAX);
    if (!fits && does_harm(name, number)) {
        static char message[MAX_MESSAGE];
        snprintf(message, sizeof message, "the device gets %s in 32 bits, and it does not fit", name);
        finish(&(struct sp_violation) {.rule = driver->of_overflow, .message = message, .is_uncertain = true});
    }
}

void expand_unchecked(struct ggml_cgraph * cgraph,
                      struct ggml_tensor * tensor) __asm__("__real_ggml_build_forward_expand");

void sp_dispatch_run(struct ggml_tensor * node, struct sp_ending ending) {
    current = node;
    chosen_ending = ending;
    expand_unchecked(graph, node);
    sp_trace_on_overflow(fail_by_overflow);
    driver->compute(backend, graph);
    sp_dispatch_pass();
}

void abort_here(const char * file, int line, const char * format, ...) __asm__("__wrap_ggml_abort");

void abort_here(const char * file, int line, const char * format, ...) {
    (void) file;
    (void) line;
    static char message[MAX_MESSAGE];
    sp_assume(current != NULL); // a constructor refuses what it was given, so there is no such node
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    message[strcspn(message, "\n")] = '\0';
    sp_dispatch_fail(SP_RULE_ABORT, message);
}
