#include "tests/trial.h"

#include "base/random.h"
#include "runtime/preload/forward.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>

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
    {"acc", "0:4,6 0:4,2 16 96 96 16"},
    {"set", "0:4,6 0:4,2 16 96 96 16"},
    {"set_1d", "0:4,6 0:4,2 16"},
    {"set_2d", "0:4,6 0:4,2 16 16"},
    {"tri", "0:4,4,2 1"},
    {"diag", "0:4,1,2"},
    {"roll", "0:4,3,2,2 1 1 1 1"},
    {"add1", "0:4,2 0:1"},
    {"add_cast", "1:4,2 0:4,2 0"},
    {"argmax", "0:4,3"},
    {"out_prod", "0:4,3,2 0:5,3,2"},
    {"solve_tri", "0:4,4,2 0:3,4,2 1 1 0"},
    {"count_equal", "26:4,2 26:4,2"},
    {"get_rows_back", "0:4,3 26:3 0:4,6"},
    {"cross_entropy_loss_back", "0:1 0:4,3 0:4,3"},
    {"opt_step_adamw", "0:4,3 0:4,3 0:4,3 0:4,3 0:7"},
    {"opt_step_sgd", "0:4,3 0:4,3 0:2"},
    {"pool_1d", "0:8,3 1 2 2 0"},
    {"upscale", "0:4,3 2 0"},
    {"get_rel_pos", "1:4,5 3 3"},
    {"add_rel_pos", "0:4,6,3 0:2,3,2,3 0:2,3,2,3"},
    {"conv_2d_dw", "1:2,2,1,3 0:6,6,3,2 1 1 0 0 1 1"},
    {"conv_2d_dw_direct", "0:2,2,1,3 0:6,6,3,2 1 1 0 0 1 1"},
    {"conv_2d_direct", "1:2,2,3,4 0:6,6,3,2 1 1 0 0 1 1"},
    {"conv_3d_direct", "1:2,2,2,6 0:4,4,4,4 1 1 1 0 0 0 1 1 1 2 2 3"},
    {"im2col_3d", "1:2,2,2,6 0:4,4,4,4 2 1 1 1 0 0 0 1 1 1 1"},
    {"conv_3d", "1:2,2,2,6 0:4,4,4,4 2 1 1 1 0 0 0 1 1 1"},
    {"conv_transpose_2d_p0", "1:2,2,4,3 0:5,5,3 2"},
    {"col2im_1d", "0:6,4 2 2 0"},
    {"rope_custom", "0:8,2,3 26:3 8 0 1"},
    {"rope_ext_back", "0:8,2,3 26:3 0:4 8 2 1"},
    {"rope_multi_back", "0:8,2,3 26:12 0:4 8 8 1"},
    {"lightning_indexer", "0:8,2,3 1:8,1,5 0:2,3 1:5,3"},
    {"dsv4_hc_comb", "0:24,2 0:3 0:24 2"},
    {"dsv4_hc_pre", "0:8,4,3 0:4,3"},
    {"dsv4_hc_post", "0:8,3 0:8,4,3 0:4,3 0:4,4,3"},
    {"custom_4d", "0 4 3 2 1 0 1"},
    {"custom", "0:4,3 0 1"},
};

static sigjmp_buf death;

static void die_of_signal(int signal) {
    siglongjmp(death, signal);
}

static void die_of_abort(const char * message) {
    (void) message;
    siglongjmp(death, 1);
}

static bool survives(void (*work)(void * context), void * context) {
    ggml_set_abort_callback(die_of_abort);
    sigaction(SIGFPE, &(struct sigaction) {.sa_handler = die_of_signal}, NULL);
    sigaction(SIGABRT, &(struct sigaction) {.sa_handler = die_of_signal}, NULL);
    sigaction(SIGSEGV, &(struct sigaction) {.sa_handler = die_of_signal}, NULL);
    if (sigsetjmp(death, 1)) {
        return false;
    }
    work(context);
    return true;
}

static void read_example(const struct sp_contract * contract, struct argument * arguments) {
    const char * text = "";
    for (size_t i = 0; i < SP_COUNT(examples); i++) {
        text = sp_equal(examples[i][0], contract->function) ? examples[i][1] : text;
    }
    for (size_t i = 0; contract->signature[i]; i++) {
        bool is_tensor = strchr("to", contract->signature[i]);
        arguments[i] = (struct argument) {is_tensor                       ? GGML_TYPE_F32
                                          : contract->signature[i] == 'f' ? (int64_t) i
                                                                          : 1,
                                          {4, 2, 2, 1},
                                          0};
        if (*text && strchr("toilby", contract->signature[i])) {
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
    if (strchr("ilbf", letter)) {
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

bool trial_start(struct trial * trial, const struct sp_contract * contract, bool in_place) {
    *trial = (struct trial) {.contract = contract, .in_place = in_place};
    trial->function = dlsym(RTLD_DEFAULT, sp_format("ggml_%s%s", contract->function, in_place ? "_inplace" : ""));
    // These two gained an argument before lightning_indexer came.
    bool has_two_forms = sp_strings_contain(SP_STRINGS("ssm_scan", "gated_delta_net"), contract->function);
    return trial->function && (!has_two_forms || !contract->variant == !dlsym(RTLD_DEFAULT, "ggml_lightning_indexer"));
}

static struct ggml_tensor * make_operand(const struct sp_contract * contract, struct ggml_context * context,
                                         size_t index, const struct argument * argument) {
    struct ggml_tensor * tensor = make_tensor(context, argument);
    if (index == 0 && sp_ends_with(contract->function, "_sinks")) {
        tensor = ggml_cont(context, tensor);
        tensor->op = contract->variant ? GGML_OP_FLASH_ATTN_EXT : GGML_OP_SOFT_MAX;
    }
    if (index == 1 && sp_starts_with(contract->function, "opt_step") && argument->twist != 2) {
        tensor->flags |= GGML_TENSOR_FLAG_PARAM;
    }
    return tensor;
}

static int64_t make_word(struct trial * trial, struct ggml_context * context, size_t index,
                         const struct argument * argument) {
    static const int sections[4] = {1, 1, 2, 0};
    static const void * const no_pointers[32];
    static int64_t extents[SP_DIMS];
    float real = (float) argument->number;
    int32_t bits = 0;
    switch (trial->contract->signature[index]) {
    case 'c':
        return (int64_t) context;
    case 't':
    case 'o':
        sp_append(&trial->description, ":%ld,%ld,%ld,%ld/%d", argument->ne[0], argument->ne[1], argument->ne[2],
                  argument->ne[3], argument->twist);
        return (int64_t) make_operand(trial->contract, context, index, argument);
    case 'f':
        memcpy(&bits, &real, sizeof bits);
        return bits;
    case 'b':
        return argument->number != 0;
    case 'i': // a narrow argument must not depend on the rest of its register
        return argument->number | 0x5A00000000;
    case 'a':
    case 'n':
        return (int64_t) memcpy(extents, argument->ne, sizeof extents);
    case 's':
        return (int64_t) sections;
    case 'p':
        return (int64_t) no_pointers;
    default:
        return argument->number;
    }
}

void trial_draw(struct trial * trial, struct ggml_context * context, uint64_t number) {
    const char * signature = trial->contract->signature;
    struct argument arguments[SP_MAX_CALL_ARGUMENTS] = {{0}};
    read_example(trial->contract, arguments);
    uint64_t seed = number;
    for (size_t i = 0; i < number % 4; i++) {
        size_t at = sp_random(&seed) % strlen(signature);
        mutate(&seed, signature[at], &arguments[at]);
    }
    free(trial->description);
    trial->description = sp_format("%s%s", trial->contract->function, trial->in_place ? "_inplace" : "");
    for (size_t i = 0; signature[i]; i++) {
        sp_append(&trial->description, " %c=%ld", signature[i], arguments[i].number);
        trial->arguments[i] = make_word(trial, context, i, &arguments[i]);
    }
}

struct invocation {
    const struct trial * trial;
    int64_t result;
};

static void invoke(void * context) {
    struct invocation * invocation = context;
    const struct trial * trial = invocation->trial;
    int64_t w[SP_MAX_CALL_ARGUMENTS] = {0};
    float f[SP_MAX_CALL_ARGUMENTS] = {0};
    for (size_t i = 0, n_words = 0, n_floats = 0; trial->contract->signature[i]; i++) {
        bool is_float = trial->contract->signature[i] == 'f';
        memcpy(is_float ? (void *) &f[n_floats++] : (void *) &w[n_words++], &trial->arguments[i],
               is_float ? sizeof *f : sizeof *w);
    }
    invocation->result =
        ((sp_any_function *) trial->function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                                              w[12], w[13], w[14], f[0], f[1], f[2], f[3], f[4], f[5]);
}

bool trial_call(const struct trial * trial, int64_t * result) {
    struct invocation invocation = {trial, 0};
    bool survived = survives(invoke, &invocation);
    *result = invocation.result;
    return survived;
}
