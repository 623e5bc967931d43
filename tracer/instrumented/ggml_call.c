// Runs around each call from the user's code into ggml. Where ggml is traced too, it only notes who made each tensor
// and explains an abort. Where ggml is prebuilt, it keeps the terms alive across the call.
#include "runtime/harness/host.h"
#include "tracer/abi/api.h"
#include "tracer/instrumented/indices.h"
#include "tracer/instrumented/prediction.h"
#include "tracer/instrumented/unseen.h"

#include <ggml-backend.h>
#include <shapeproof.h>

#include <stdio.h>
#include <string.h>

// Only a prebuilt ggml needs these. One that is traced may be ggml.c alone, or less.
#pragma weak ggml_get_first_tensor
#pragma weak ggml_get_next_tensor
#pragma weak ggml_backend_buffer_get_type
#pragma weak ggml_backend_cpu_buffer_type
#pragma weak ggml_backend_get_default_buffer_type

enum role { OTHER, GETTER, INIT, FREE, POOL_QUERY, ALLOCATOR, UPLOAD };

enum handling {
    IDLE,
    WATCHED,     // traced, or left to the tracer's own caution
    PREDICTED,   // by a contract
    CONCRETIZED, // an operation with no contract
    OPENING,     // ggml_init
};

struct function {
    const char * name;
    const struct sp_contract * contract;
    bool in_place, makes_tensor;
    enum role role;
    enum sp_data_event event;
};

enum { N_FUNCTIONS = 509 };

int64_t sp_ggml_arguments[SP_MAX_GGML_ARGUMENTS];

static struct {
    enum handling handling;
    struct function function;
    uint32_t count, pointers, floats;
    bool traced;
    struct sp_pool * pool;
    size_t used_before;
    uint64_t new_pool_size;
} current;

static struct sp_prediction prediction;

static const char no_contract[] = "a ggml operation that has no contract reads it";

static enum role role_of(const char * name) {
    static const struct {
        const char * prefix;
        enum role role;
    } roles[] = {{"ggml_used_mem", POOL_QUERY},
                 {"ggml_get_mem_size", POOL_QUERY},
                 {"ggml_get_tensor", GETTER},
                 {"ggml_get_first_tensor", GETTER},
                 {"ggml_get_next_tensor", GETTER},
                 {"ggml_get_mem_buffer", GETTER},
                 {"ggml_get_data", GETTER},
                 {"ggml_graph_node", GETTER},
                 {"ggml_graph_get_", GETTER},
                 {"ggml_build_forward_select", GETTER},
                 {"ggml_backend_alloc_ctx_tensors", ALLOCATOR}};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        if (strncmp(name, roles[i].prefix, strlen(roles[i].prefix)) == 0) {
            return roles[i].role;
        }
    }
    return strcmp(name, "ggml_backend_tensor_set") == 0 ? UPLOAD
           : strcmp(name, "ggml_init") == 0             ? INIT
           : strcmp(name, "ggml_free") == 0             ? FREE
                                                        : OTHER;
}

static const struct function * look_up(const char * name, uint32_t count) {
    static struct function known[N_FUNCTIONS];
    struct function * function = &known[(uintptr_t) name % N_FUNCTIONS];
    if (function->name != name) {
        *function = (struct function) {.name = name,
                                       .role = role_of(name),
                                       .event = sp_data_event_of(name),
                                       .makes_tensor = !strstr(name, "graph") && !strstr(name, "buffer")};
        function->contract = sp_contract_find(name, count, &function->in_place);
    }
    return function;
}

static bool is_pointer(uint32_t index) {
    return current.pointers >> index & 1;
}

static void concretize_layout(const struct ggml_tensor * tensor) {
    for (; tensor; tensor = tensor->view_src) {
        sp_trace_concretize_memory(tensor->ne, sizeof tensor->ne, no_contract);
        sp_trace_concretize_memory(tensor->nb, sizeof tensor->nb, no_contract);
        sp_trace_concretize((int64_t) tensor->view_offs, no_contract);
    }
}

static bool takes_only_tensors(void) {
    for (uint32_t i = 1; i < current.count; i++) {
        if (is_pointer(i) && sp_ggml_arguments[i] && !sp_pool_holds_tensor((const void *) sp_ggml_arguments[i])) {
            return false;
        }
    }
    return true;
}

static void concretize_operands(void) {
    for (uint32_t i = 0; i < current.count; i++) {
        sp_trace_concretize(sp_ggml_arguments[i], no_contract);
        if (is_pointer(i) && sp_pool_holds_tensor((const void *) sp_ggml_arguments[i])) {
            concretize_layout((const struct ggml_tensor *) sp_ggml_arguments[i]);
        }
    }
}

static void concretize_pool(void) {
    if (current.pool) {
        sp_trace_concretize((int64_t) current.pool->slack, "it decides how full a memory pool is");
        sp_trace_concretize((int64_t) current.pool->size, "it is the size of a memory pool");
    }
}

static uint64_t pool_size_for(const struct ggml_init_params * parameters) {
    enum { ALIGNMENT = 16 };
    sp_trace_concretize((int64_t) parameters->mem_buffer, "it is the address of a memory pool");
    sp_trace_concretize(parameters->no_alloc, "it says whether a context holds data");
    sp_trace_lend(parameters->mem_buffer, parameters->mem_size);
    if (parameters->mem_size == 0) {
        return ALIGNMENT;
    }
    if (parameters->mem_size > INT64_MAX) {
        sp_trace_concretize((int64_t) parameters->mem_size, "it is the size of a memory pool");
    }
    return parameters->mem_buffer ? parameters->mem_size
                                  : (parameters->mem_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// Another backend's buffers may call back into the program.
static bool writes_to_host(void) {
    if (!ggml_backend_buffer_get_type || !ggml_backend_cpu_buffer_type || !ggml_backend_get_default_buffer_type) {
        return false;
    }
    const struct ggml_tensor * tensor = (const struct ggml_tensor *) sp_ggml_arguments[0];
    if (current.function.role == UPLOAD) {
        return tensor && tensor->buffer &&
               ggml_backend_buffer_get_type(tensor->buffer) == ggml_backend_cpu_buffer_type();
    }
    void * argument = (void *) sp_ggml_arguments[1];
    return argument &&
           (strstr(current.function.name, "buft") ? argument : ggml_backend_get_default_buffer_type(argument)) ==
               ggml_backend_cpu_buffer_type();
}

// A call that stays WATCHED is not vouched for, so the tracer concretizes every parameter.
static enum handling begin_prebuilt(void) {
    const struct sp_contract * contract = current.function.contract;
    if (current.function.role == INIT) {
        current.new_pool_size = pool_size_for((const struct ggml_init_params *) sp_ggml_arguments[0]);
        return OPENING;
    }
    if (current.function.role == FREE) {
        sp_pool_remove((const void *) sp_ggml_arguments[0]);
        current.pool = NULL;
        return CONCRETIZED;
    }
    if (current.function.role == ALLOCATOR && current.pool && writes_to_host()) {
        struct ggml_context * context = (struct ggml_context *) sp_ggml_arguments[0];
        for (struct ggml_tensor * next = ggml_get_first_tensor(context); next;
             next = ggml_get_next_tensor(context, next)) {
            concretize_layout(next);
        }
        return CONCRETIZED;
    }
    if (current.function.role == UPLOAD && writes_to_host()) {
        concretize_operands();
        concretize_layout((const struct ggml_tensor *) sp_ggml_arguments[0]);
        return CONCRETIZED;
    }
    if (contract && (current.pool || contract->signature[0] != 'c')) {
        sp_trace_note_contract();
        sp_predict(&prediction, contract, current.function.in_place, current.pool);
        return PREDICTED;
    }
    if (current.pool && is_pointer(current.count) &&
        strncmp(current.function.name, "ggml_backend", strlen("ggml_backend")) != 0 && takes_only_tensors()) {
        if (current.function.makes_tensor) {
            sp_trace_note_no_contract(current.function.name);
        }
        concretize_operands();
        return CONCRETIZED;
    }
    return WATCHED;
}

// Left for later, such a size would mix with the other extents, and concretize those too.
static void concretize_sizes_without_formulas(const struct sp_contract * contract) {
    for (uint32_t i = 0; contract && i < current.count; i++) {
        if (contract->signature[i] == 'i' || contract->signature[i] == 'l') {
            sp_trace_concretize_if_opaque(
                sp_ggml_arguments[i], "it is a size and has no formula (mixed bits, or a function of floating point)");
        }
    }
}

void sp_ggml_call_begin(const char * function, const void * callee, uint32_t count, uint32_t pointers,
                        uint32_t floats) {
    enum sp_callee kind = sp_trace_classify(callee);
    if (kind == SP_CALLEE_IGNORED) {
        return;
    }
    sp_trace_note_call(function);
    sp_trace_set_in_ggml(true);
    current.function = *look_up(function, count);
    current.count = count;
    current.pointers = pointers;
    current.floats = floats;
    current.traced = kind == SP_CALLEE_TRACED;
    current.pool = !current.traced && count && is_pointer(0) ? sp_pool_find((const void *) sp_ggml_arguments[0]) : NULL;
    // A program may free a buffer of its own before the context that lies in it.
    current.used_before = current.pool && current.function.role != FREE ? ggml_used_mem(current.pool->context) : 0;
    if (current.function.role == POOL_QUERY) {
        concretize_pool();
        sp_unseen_concretize((const void *) sp_ggml_arguments[0]);
    } else if (current.function.role == FREE) {
        sp_unseen_forget((const void *) sp_ggml_arguments[0]);
    } else if (count && is_pointer(0) && is_pointer(count)) {
        const struct sp_contract * contract = current.function.contract;
        sp_unseen_begin_call((void *) sp_ggml_arguments[0], contract && contract->signature[0] == 'c');
    }
    sp_indices_before(current.function.event, function,
                      count && is_pointer(0) ? (const void *) sp_ggml_arguments[0] : NULL);
    concretize_sizes_without_formulas(current.function.contract);
    current.handling = IDLE; // a crash in the contract is not one in ggml
    current.handling = kind == SP_CALLEE_PREBUILT ? begin_prebuilt() : WATCHED;
    if (current.handling != WATCHED) {
        sp_trace_vouch(callee);
    }
}

static bool is_argument(const void * object) {
    for (uint32_t i = 0; i < current.count; i++) {
        if (is_pointer(i) && sp_trace_value(sp_ggml_arguments[i]) == sp_trace_value((int64_t) object)) {
            return true;
        }
    }
    return false;
}

static void note_maker(const struct ggml_tensor * result) {
    if (!result || is_argument(result) || current.function.role == GETTER) {
        return;
    }
    sp_trace_made(result, current.function.makes_tensor);
    for (int i = 0; current.function.contract && i < 2; i++) {
        if (result->src[i] != result) {
            note_maker(result->src[i]);
        }
    }
}

static void give_up(const char * problem) {
    char reason[256];
    snprintf(reason, sizeof reason, "%s in the prebuilt ggml %s; check it from source with -p", current.function.name,
             problem);
    sp_undecided(reason);
}

static int64_t end_predicted(int64_t result, size_t used) {
    const struct sp_call * call = &prediction.call;
    if (call->refused) {
        give_up("accepts what its contract refuses");
    }
    bool agree = prediction.result
                     ? sp_prediction_adopt(prediction.result, (struct ggml_tensor *) result, current.count) &&
                           sp_prediction_adopt_params(call, (struct ggml_tensor *) result)
                     : sp_trace_value(call->answer) == result;
    if (!agree || (current.pool && (size_t) sp_trace_value((int64_t) call->pool_used) != used)) {
        give_up("gives another result than its contract");
    }
    if (current.pool) {
        current.pool->slack = call->pool_used - used;
    }
    return call->answer;
}

int64_t sp_ggml_call_end(int64_t result) {
    if (sp_trace_classify(NULL) == SP_CALLEE_IGNORED || current.handling == IDLE) {
        return result;
    }
    enum handling handling = current.handling;
    current.handling = IDLE;
    size_t used = current.pool ? ggml_used_mem(current.pool->context) : 0;
    if (used > current.used_before) {
        sp_trace_forget((char *) ggml_get_mem_buffer(current.pool->context) + current.used_before,
                        used - current.used_before);
    }
    if (is_pointer(current.count)) {
        note_maker((const struct ggml_tensor *) result);
    }
    if (handling == OPENING && !sp_pool_add((struct ggml_context *) result, current.new_pool_size)) {
        sp_trace_concretize((int64_t) current.new_pool_size, "it is the size of one memory pool too many");
    }
    if (handling == CONCRETIZED && current.pool && used + current.pool->slack > current.pool->size) {
        give_up("overfilled its memory pool");
    }
    if (handling == CONCRETIZED && current.function.role == UPLOAD) { // once more, with the shadows
        memmove((char *) ((struct ggml_tensor *) sp_ggml_arguments[0])->data + sp_ggml_arguments[2],
                (const void *) sp_ggml_arguments[1], (size_t) sp_ggml_arguments[3]);
    }
    sp_indices_after(current.function.event);
    result = handling == PREDICTED ? end_predicted(result, used) : result;
    sp_unseen_end_call();
    sp_trace_set_in_ggml(false);
    return result;
}

// Without a contract, a function that makes a tensor is taken to start with its context.
static void note_crash(void) {
    static struct sp_operand operands[SP_MAX_GGML_ARGUMENTS];
    const struct sp_contract * contract = current.function.contract;
    const struct sp_tensor * tensors[SP_MAX_GGML_ARGUMENTS] = {0};
    char signature[SP_MAX_GGML_ARGUMENTS + 1] = "";
    for (uint32_t i = 0; i < current.count; i++) {
        const void * object = (const void *) sp_trace_value(sp_ggml_arguments[i]);
        const char * guess = !is_pointer(i)                         ? (current.floats >> i & 1 ? "f" : "l")
                             : object && sp_trace_is_tensor(object) ? "t"
                             : !i && is_pointer(current.count)      ? "c"
                                                                    : "p";
        signature[i] = *(contract ? contract->signature + i : guess);
        tensors[i] =
            object && (signature[i] == 't' || signature[i] == 'o') ? sp_read_operand(object, &operands[i]) : NULL;
    }
    sp_trace_note_crash(current.function.name, signature, tensors);
}

void sp_ggml_call_crashed(void) {
    const struct sp_contract * contract = current.function.contract;
    if (current.handling == IDLE) {
        return;
    }
    bool predicted = current.handling == PREDICTED;
    if (current.traced && contract) {
        sp_trace_doom();
        sp_predict(&prediction, contract, current.function.in_place, NULL);
        predicted = true;
    }
    if (predicted && prediction.call.refused) {
        sp_host_report(&prediction.violation, NULL);
    } else if (!current.traced) {
        // No contract says at which other points this happens.
        if (current.handling != WATCHED) {
            concretize_operands();
        }
        concretize_pool();
        sp_trace_concretize(current.handling == OPENING ? (int64_t) current.new_pool_size : 0,
                            "it is the size of a memory pool");
    }
    if (current.count) {
        note_crash();
    }
}
