// Each contract against the real ggml: the same accept or refuse, and the same layout, near a valid call.
#include "tests/testing.h"
#include "tests/trial.h"

#include <string.h>

enum { N_TRIALS = 2000 };

static void keep_message(const struct sp_violation * violation, void * message) {
    *(const char **) message = violation->message;
}

static bool same_layout(const struct sp_tensor * expected, const struct ggml_tensor * real) {
    bool same = real && sp_tensor_has_type(expected, ggml_type_name(real->type)) &&
                memcmp(expected->ne, real->ne, sizeof real->ne) == 0 &&
                memcmp(expected->nb, real->nb, sizeof real->nb) == 0 && expected->offset == real->view_offs &&
                !expected->parent == !real->view_src;
    for (size_t i = 0; same && i < SP_MAX_SOURCES; i++) {
        same = !expected->sources[i] || expected->sources[i]->origin || same_layout(expected->sources[i], real->src[i]);
    }
    return same;
}

static bool same_answer(const char * name, int64_t expected, int64_t real) {
    bool is_flag = sp_strings_match(SP_STRINGS("is_*", "are_*", "can_*"), name);
    return expected == (is_flag ? (uint8_t) real : sp_equal(name, "n_dims") ? (int) real : real);
}

static bool same_result(const struct sp_call * call, const struct sp_tensor * expected,
                        const struct ggml_tensor * real) {
    bool same = same_layout(expected, real);
    for (int i = 0; same && i < SP_OP_PARAMS; i++) {
        same = !(call->known_params >> i & 1) || call->params[i] == real->op_params[i];
    }
    return same;
}

// A later ggml takes f16 rows too, so the contract leaves that to the library.
static bool differs_between_versions(const struct trial * trial, const struct sp_call * call) {
    return sp_equal(trial->contract->function, "set_rows") && sp_tensor_is_a(call->tensors[1], SP_F16);
}

static bool agrees(struct trial * trial, struct ggml_context * context, size_t * n_accepted) {
    const char * message = "nothing";
    struct sp_check check = {&(struct sp_target) {0}, keep_message, (void *) &message};
    struct sp_neighbourhood operands[SP_MAX_SOURCES];
    struct sp_call call;
    sp_read_call(&call, trial->contract, trial->in_place, trial->arguments, operands);
    sp_read_pool(&call, context);
    call.check = &check;
    const struct sp_tensor * expected = trial->contract->apply(&call);
    int64_t result = 0;
    bool accepted = trial_call(trial, &result), agree = accepted != call.refused;
    if (agree && accepted) {
        agree = expected ? same_result(&call, expected, (const struct ggml_tensor *) result) &&
                               call.pool_used == ggml_used_mem(context)
                         : sp_ends_with(trial->contract->function, "sinks") ||
                               same_answer(trial->contract->function, call.answer, result);
    }
    *n_accepted += accepted;
    if (!agree && !differs_between_versions(trial, &call)) {
        print_error("%s: ggml %s, and the contract refuses %s\n", trial->description, accepted ? "accepts" : "refuses",
                    message);
        return false;
    }
    return true;
}

static bool always_agrees(struct trial * trial) {
    static char pool[1 << 16] __attribute__((aligned(16)));
    size_t n_accepted = 0;
    bool agree = true;
    for (uint64_t number = 0; agree && number < N_TRIALS; number++) {
        struct ggml_context * context = ggml_init((struct ggml_init_params) {sizeof pool, pool, true});
        trial_draw(trial, context, number);
        agree = agrees(trial, context, &n_accepted);
        ggml_free(context);
    }
    if (agree && n_accepted < N_TRIALS / 4 && !sp_equal(trial->contract->function, "flash_attn_back")) {
        print_error("%s has no valid example\n", trial->contract->function);
        return false;
    }
    return agree;
}

static void contracts_agree_with_ggml(void ** state) {
    (void) state;
    size_t n_compared = 0, n_faults = 0;
    for (const struct sp_contract * const * table = sp_contract_tables; *table; table++) {
        for (const struct sp_contract * contract = *table; contract->function; contract++) {
            for (int in_place = 0; in_place < 2; in_place++) {
                struct trial trial;
                if (trial_start(&trial, contract, in_place)) {
                    n_compared++;
                    n_faults += !always_agrees(&trial);
                }
            }
        }
    }
    print_message("%zu functions compared\n", n_compared);
    assert_true(n_compared > 0);
    assert_int_equal(n_faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(contracts_agree_with_ggml)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
