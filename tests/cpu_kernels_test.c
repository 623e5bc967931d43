// The CPU's rules against the real kernels: a graph is said to abort exactly if it does.
#include "base/process.h"
#include "rules/graph.h"
#include "runtime/settings/target.h"
#include "tests/testing.h"
#include "tests/trial.h"

#include <ggml-cpu.h>

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_TRIALS = 160, EXIT_ABORTED = 7, POOL_BYTES = 1 << 24, MAX_NODES = 64 };

struct outcome {
    const char * message; // of the first broken rule, or NULL
    enum sp_effect effect;
};

static void keep_first(const struct sp_violation * violation, void * context) {
    struct outcome * outcome = context;
    *outcome = outcome->message ? *outcome : (struct outcome) {violation->message, sp_violation_effect(violation)};
}

// Zeros are valid ids and harmless numbers. An empty operand leaves the kernels dividing by its extents.
static bool predict(struct ggml_cgraph * graph, struct outcome * outcome) {
    struct sp_target target = sp_target_of_process();
    bool has_empty = false;
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        struct sp_neighbourhood storage;
        const struct sp_tensor * node = sp_read_node(ggml_graph_node(graph, i), &storage);
        for (int j = 0; j < SP_MAX_SOURCES; j++) {
            has_empty |= node->sources[j] && sp_tensor_is_empty(node->sources[j]);
        }
        sp_check_node(&(struct sp_check) {&target, keep_first, outcome}, node);
    }
    return !has_empty && (!outcome->message || outcome->effect == SP_EFFECT_ABORTS);
}

static void exit_as_aborted(const char * message) {
    (void) message;
    _exit(EXIT_ABORTED);
}

enum ending { RAN, ABORTED, DAMAGED };

// In a child, since a kernel that accepts a wrong operand may write anywhere. That is not what these rules predict.
static enum ending compute(struct ggml_cgraph * graph) {
    static uint8_t scratch[POOL_BYTES * 2] __attribute__((aligned(64)));
    pid_t child = fork();
    if (child == 0) {
        alarm(1);
        close(STDERR_FILENO);
        signal(SIGSEGV, SIG_DFL);
        signal(SIGFPE, SIG_DFL);
        signal(SIGABRT, SIG_DFL);
        ggml_set_abort_callback(exit_as_aborted);
        struct ggml_cplan plan = ggml_graph_plan(graph, 1, NULL);
        plan.work_data = scratch;
        _exit(plan.work_size > sizeof scratch || ggml_graph_compute(graph, &plan) != GGML_STATUS_SUCCESS);
    }
    int status = sp_process_wait(child);
    return status == 0 ? RAN : WEXITSTATUS(status) == EXIT_ABORTED || WTERMSIG(status) == SIGFPE ? ABORTED : DAMAGED;
}

// The rules cannot know how many kinds of activation, and so on, a fork has.
static bool has_unknown_kind(const struct ggml_tensor * node) {
    int kinds[GGML_OP_COUNT + 16] = {[GGML_OP_UNARY] = GGML_UNARY_OP_COUNT,
                                     [GGML_OP_GLU] = GGML_GLU_OP_COUNT,
                                     [GGML_OP_ARGSORT] = 2,
                                     [GGML_OP_TRI] = 4,
                                     [GGML_OP_POOL_1D] = GGML_OP_POOL_COUNT,
                                     [GGML_OP_POOL_2D] = GGML_OP_POOL_COUNT,
                                     [GGML_OP_POOL_2D_BACK] = GGML_OP_POOL_COUNT};
    return kinds[node->op] && node->op_params[0] >= kinds[node->op];
}

static size_t n_computed, n_aborted;

static bool agrees(struct trial * trial, struct ggml_context * context) {
    int64_t result = 0;
    struct outcome outcome = {0};
    if (!trial_call(trial, &result) || ggml_used_mem(context) > POOL_BYTES / 2) {
        return true;
    }
    struct ggml_cgraph * graph = ggml_new_graph_custom(context, MAX_NODES, false);
    ggml_build_forward_expand(graph, (struct ggml_tensor *) result);
    enum ending ending =
        predict(graph, &outcome) && !has_unknown_kind((const void *) result) ? compute(graph) : DAMAGED;
    if (ending == DAMAGED) {
        return true;
    }
    bool aborts = ending == ABORTED;
    n_computed++;
    n_aborted += aborts;
    if (aborts != (outcome.message != NULL)) {
        print_error("%s: the kernel %s, and the rules say: %s\n", trial->description, aborts ? "aborts" : "runs",
                    outcome.message ? outcome.message : "nothing");
    }
    return aborts == (outcome.message != NULL);
}

static bool always_agrees(struct trial * trial) {
    static char pool[POOL_BYTES] __attribute__((aligned(64)));
    bool agree = true;
    for (uint64_t number = 1; agree && number <= N_TRIALS; number += 1 + (number % 4 == 3 && number > 4)) {
        struct ggml_context * context = ggml_init((struct ggml_init_params) {sizeof pool, pool, false});
        trial_draw(trial, context, number);
        agree = agrees(trial, context);
        memset(pool, 0, ggml_used_mem(context));
        ggml_free(context);
    }
    return agree;
}

static void rules_agree_with_the_kernels(void ** state) {
    (void) state;
    ggml_cpu_init();
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0});
    size_t n_faults = 0;
    for (const struct sp_contract * const * table = sp_contract_tables; *table; table++) {
        for (const struct sp_contract * contract = *table; contract->function; contract++) {
            for (int in_place = 0; in_place < 2 && contract->signature[0] == 'c' && !strchr(contract->signature, 'p');
                 in_place++) {
                struct trial trial;
                n_faults += trial_start(&trial, contract, in_place) && !always_agrees(&trial);
            }
        }
    }
    print_message("%zu graphs computed, of which %zu aborted\n", n_computed, n_aborted);
    assert_true(n_aborted > 0 && n_aborted < n_computed);
    assert_int_equal(n_faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rules_agree_with_the_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
