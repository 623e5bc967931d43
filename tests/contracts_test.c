// Each contract against the installed ggml: the same accept or refuse, and the same layout, near a valid call.
#include "base/random.h"
#include "base/text.h"
#include "rules/contracts/building.h"
#include "runtime/adapter.h"
#include "tests/testing.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { N_TRIALS = 1500, MAX_WORDS = 12 };

struct argument {
    int64_t number; // an integer or a type; for a tensor, its type
    int64_t ne[SP_DIMS];
    int twist; // 1 to 3: permuted; 4: rows with gaps; 5: absent
};

// Valid calls, where four equal f32 tensors and integers of 1 are none. A tensor is "type:ne0,ne1,..."; no floats.
static const char * const examples[][2] = {
    {"view_2d", "0:4,6 4 3 16 16"},
    {"view_3d", "0:4,6,2 4 3 2 16 96 0"},
    {"view_4d", "0:4,6,2,2 2 3 2 2 16 96 192 8"},
    {"reshape_1d", "0:4,2 8"},
    {"reshape_2d", "0:4,2 2 4"},
    {"reshape_3d", "0:4,2 2 2 2"},
    {"reshape_4d", "0:4,2 2 1 2 2"},
    {"cont_1d", "0:4,2 8"},
    {"cont_2d", "0:4,2 2 4"},
    {"cont_3d", "0:4,2 2 2 2"},
    {"cont_4d", "0:4,2 2 1 2 2"},
    {"permute", "0:4,3,2 0 2 1 3"},
    {"add_id", "0:4,2,3 0:4,5 26:2,3"},
    {"repeat_4d", "0:2,2 4 2 3 1"},
    {"get_rows", "0:4,6,2 26:3,2"},
    {"set_rows", "1:4,6,2 0:4,3,2 27:3"},
    {"mul_mat_id", "0:4,3,5 0:4,1,2 26:2,2"},
    {"soft_max_ext", "0:4,3,2 1:4,3"},
    {"flash_attn_ext", "0:8,3,4 1:8,6,2 1:8,6,2 1:6,3"},
    {"soft_max_add_sinks", "0:4,2,3 0:3"},
    {"flash_attn_ext_add_sinks", "0:4,2,3 0:3"},
    {"rope", "0:8,2,3 26:3 8 0"},
    {"rope_ext", "0:8,2,3 26:3 0:4 8 2 1"},
    {"rope_multi", "0:8,2,3 26:12 0:4 8 8 1"},
    {"ssm_conv", "0:6,8,2 0:4,8"},
    {"ssm_scan", "0:4,3,2,5 0:3,2,6,2 0:2,6,2 0:1,2 0:4,1,6,2 0:4,1,6,2 26:2"},
    {"rwkv_wkv6", "0:4,2,3 0:4,2,3 0:4,2,3 0:4,2 0:4,2,3 0:32,1"},
    {"rwkv_wkv7", "0:4,2,3 0:4,2,3 0:4,2,3 0:4,2,3 0:4,2,3 0:4,2,3 0:32,1"},
    {"gated_linear_attn", "0:4,2,3 0:4,2,3 0:4,2,3 0:4,2,3 0:32,1"},
    {"gated_delta_net", "0:4,2,3,1 0:4,2,3,1 0:4,2,3,1 0:1,2,3,1 0:1,2,3,1 0:32,1,1"},
    {"im2col", "1:2,2,3,4 0:6,6,3,2 1 1 0 0 1 1 1 1"},
    {"conv_1d", "1:3,2,4 0:8,2 1 0 1"},
    {"conv_1d_ph", "1:3,2,4 0:8,2 1 1"},
    {"conv_1d_dw", "1:3,1,2 0:8,2 1 0 1"},
    {"conv_1d_dw_ph", "1:3,1,2 0:8,2 1 1"},
    {"conv_2d", "1:2,2,3,4 0:6,6,3,2 1 1 0 0 1 1"},
    {"conv_transpose_1d", "1:3,4,2 0:8,2 2 0 1"},
};

static sigjmp_buf refusal;

static void refuse_on_signal(int signal) {
    siglongjmp(refusal, signal);
}

static void refuse_on_abort(const char * message) {
    (void) message;
    siglongjmp(refusal, 1);
}

static void keep_message(const struct sp_violation * violation, void * message) {
    *(const char **) message = violation->message;
}

static void read_example(const struct sp_contract * contract, struct argument * arguments) {
    const char * text = "";
    for (size_t i = 0; i < SP_COUNT(examples); i++) {
        text = sp_equal(examples[i][0], contract->function) ? examples[i][1] : text;
    }
    for (size_t i = 0; contract->signature[i]; i++) {
        bool is_tensor = strchr("to", contract->signature[i]);
        arguments[i] = (struct argument) {is_tensor ? GGML_TYPE_F32 : 1, {4, 2, 2, 1}, 0};
        if (*text && strchr("toiy", contract->signature[i])) {
            char * end = NULL;
            arguments[i] = (struct argument) {strtoll(text, &end, 10), {1, 1, 1, 1}, 0};
            for (size_t j = 0; *end == ':' || *end == ','; j++) {
                arguments[i].ne[j] = strtoll(end + 1, &end, 10);
            }
            text = end;
        }
    }
}

static void mutate(uint64_t * seed, char letter, struct argument * argument) {
    static const int64_t types[] = {GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_I32, GGML_TYPE_I64, GGML_TYPE_Q8_0};
    static const int64_t numbers[] = {0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 32};
    int64_t type = types[sp_random(seed) % SP_COUNT(types)], number = numbers[sp_random(seed) % SP_COUNT(numbers)];
    uint64_t kind = sp_random(seed) % 6;
    if (letter == 'i' || letter == 'f') {
        argument->number = number;
    } else if (letter == 'y' || kind == 0) {
        argument->number = type;
    } else if (kind == 1) {
        argument->twist = (int) sp_random_between(seed, 1, letter == 'o' ? 5 : 4);
    } else {
        argument->ne[sp_random(seed) % SP_DIMS] = number;
    }
}

static struct ggml_tensor * make_tensor(struct ggml_context * context, const struct argument * argument) {
    enum ggml_type type = (enum ggml_type) argument->number;
    int64_t ne[SP_DIMS] = {argument->ne[0] * ggml_blck_size(type), argument->ne[1], argument->ne[2], argument->ne[3]};
    if (argument->twist == 5) {
        return NULL;
    }
    if (argument->twist == 4) {
        struct ggml_tensor * wide = ggml_new_tensor_4d(context, type, 2 * ne[0], ne[1], ne[2], ne[3]);
        return ggml_view_4d(context, wide, ne[0], ne[1], ne[2], ne[3], wide->nb[1], wide->nb[2], wide->nb[3], 0);
    }
    if (!argument->twist || (argument->twist == 1 && ggml_is_quantized(type))) {
        return ggml_new_tensor(context, type, SP_DIMS, ne);
    }
    int axes[SP_DIMS] = {0, 1, 2, 3};
    axes[argument->twist - 1]++;
    axes[argument->twist]--;
    struct ggml_tensor * stored = ggml_new_tensor_4d(context, type, ne[axes[0]], ne[axes[1]], ne[axes[2]], ne[axes[3]]);
    return ggml_permute(context, stored, axes[0], axes[1], axes[2], axes[3]);
}

struct trial {
    struct sp_call call;
    struct sp_neighbourhood operands[SP_MAX_SOURCES];
    int64_t words[MAX_WORDS];
    char * description;
};

static void prepare(struct trial * trial, struct ggml_context * context, const struct sp_contract * contract,
                    const struct argument * arguments) {
    const char * signature = contract->signature;
    static const int sections[4] = {1, 1, 2, 0};
    size_t n_words = 0, n_tensors = 0, n_integers = 0, n_floats = 0;
    for (size_t i = 0; signature[i]; i++) {
        const struct argument * argument = &arguments[i];
        int64_t word = argument->number;
        sp_append(&trial->description, " %c=%ld", signature[i], word);
        if (signature[i] == 'f') {
            trial->call.floats[n_floats++] = (float) word;
            continue;
        }
        if (strchr("to", signature[i])) {
            struct ggml_tensor * tensor = make_tensor(context, argument);
            if (i == 0 && sp_ends_with(contract->function, "_sinks")) {
                tensor = ggml_cont(context, tensor);
                tensor->op = contract->variant ? GGML_OP_FLASH_ATTN_EXT : GGML_OP_SOFT_MAX;
            }
            trial->call.tensors[n_tensors] = tensor ? sp_read_node(tensor, &trial->operands[n_tensors]) : NULL;
            n_tensors++;
            word = (int64_t) tensor;
            sp_append(&trial->description, ":%ld,%ld,%ld,%ld/%d", argument->ne[0], argument->ne[1], argument->ne[2],
                      argument->ne[3], argument->twist);
        } else if (signature[i] == 'i') {
            trial->call.integers[n_integers++] = word;
        } else if (signature[i] == 'y') {
            trial->call.type = sp_read_type((enum ggml_type) word);
        } else if (signature[i] == 'n') {
            memcpy(&trial->call.integers[n_integers], argument->ne, sizeof argument->ne);
            word = (int64_t) argument->ne;
        } else {
            word = signature[i] == 'c' ? (int64_t) context : (int64_t) sections;
        }
        trial->words[n_words++] = word;
    }
    trial->call.pool_size = ggml_get_mem_size(context);
    trial->call.pool_used = ggml_used_mem(context);
    trial->call.tensor_overhead = ggml_tensor_overhead();
}

// On x86-64, integers and floats travel apart and a callee ignores extra ones, so one prototype suits every function.
static bool call_ggml(void * function, const struct trial * trial, int64_t * result) {
    typedef int64_t word;
    word (*callee)(word, word, word, word, word, word, word, word, word, word, word, word, float, float, float, float,
                   float, float) = function;
    const word * w = trial->words;
    const float * f = trial->call.floats;
    if (sigsetjmp(refusal, 1)) {
        return false;
    }
    *result = callee(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], f[0], f[1], f[2], f[3],
                     f[4], f[5]);
    return true;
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

// Returns what is wrong, or NULL.
static const char * run_trial(const struct sp_contract * contract, void * function, bool in_place,
                              const struct argument * arguments, size_t * n_accepted) {
    static char pool[1 << 16] __attribute__((aligned(16)));
    struct ggml_context * context = ggml_init((struct ggml_init_params) {sizeof pool, pool, true});
    const char * message = "nothing";
    struct sp_check check = {&(struct sp_target) {0}, keep_message, (void *) &message};
    struct trial trial = {.call = {.check = &check, .in_place = in_place, .variant = contract->variant}};
    prepare(&trial, context, contract, arguments);
    const struct sp_tensor * expected = contract->apply(&trial.call);
    int64_t result = 0;
    bool accepted = call_ggml(function, &trial, &result);
    bool agree = accepted != trial.call.refused;
    if (agree && accepted) {
        agree = expected ? same_layout(expected, (const struct ggml_tensor *) result) &&
                               trial.call.pool_used == ggml_used_mem(context)
                         : sp_ends_with(contract->function, "sinks") ||
                               same_answer(contract->function, trial.call.answer, result);
    }
    *n_accepted += accepted;
    ggml_free(context);
    const char * problem = agree ? NULL
                                 : sp_format("%s%s: ggml %s, and the contract refuses %s", contract->function,
                                             trial.description, accepted ? "accepts" : "refuses", message);
    free(trial.description);
    return problem;
}

// Returns the number of faults.
static size_t compare(const struct sp_contract * contract, bool in_place) {
    void * function = dlsym(RTLD_DEFAULT, sp_format("ggml_%s%s", contract->function, in_place ? "_inplace" : ""));
    // Where a function has two contracts, the second is for a later ggml.
    bool is_later =
        sp_strings_contain(SP_STRINGS("ssm_scan", "gated_delta_net"), contract->function) && contract->variant;
    if (!function || is_later) {
        return !in_place && !is_later;
    }
    uint64_t seed = 1;
    size_t n_accepted = 0, length = strlen(contract->signature);
    for (size_t trial = 0; trial < N_TRIALS; trial++) {
        struct argument arguments[SP_MAX_CALL_ARGUMENTS];
        read_example(contract, arguments);
        for (size_t i = 0; i < trial % 4; i++) {
            size_t at = sp_random(&seed) % length;
            mutate(&seed, contract->signature[at], &arguments[at]);
        }
        // A later ggml takes f16 rows too, so the contract leaves that to the library.
        if (sp_equal(contract->function, "set_rows") && arguments[2].number == GGML_TYPE_F16) {
            continue;
        }
        const char * problem = run_trial(contract, function, in_place, arguments, &n_accepted);
        if (problem) {
            print_error("%s\n", problem);
            return 1;
        }
    }
    if (n_accepted < N_TRIALS / 4) {
        print_error("%s has no valid example\n", contract->function);
        return 1;
    }
    return 0;
}

static void contracts_agree_with_ggml(void ** state) {
    ggml_set_abort_callback(refuse_on_abort);
    sigaction(SIGFPE, &(struct sigaction) {.sa_handler = refuse_on_signal}, NULL);
    sigaction(SIGABRT, &(struct sigaction) {.sa_handler = refuse_on_signal}, NULL);
    size_t n_faults = 0;
    for (const struct sp_contract * contract = *state; contract->function; contract++) {
        n_faults += compare(contract, false) + compare(contract, true);
    }
    assert_int_equal(n_faults, 0);
}

#define TABLE(table) {.name = #table, .test_func = contracts_agree_with_ggml, .initial_state = (void *) (table)}

int main(void) {
    const struct CMUnitTest tests[] = {TABLE(sp_view_contracts),      TABLE(sp_elementwise_contracts),
                                       TABLE(sp_row_contracts),       TABLE(sp_attention_contracts),
                                       TABLE(sp_recurrent_contracts), TABLE(sp_convolution_contracts),
                                       TABLE(sp_query_contracts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
