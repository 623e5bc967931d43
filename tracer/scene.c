#include "tracer/scene.h"

#include "tracer/abi/api.h"
#include "tracer/record.h"
#include "tracer/shadow.h"
#include "tracer/stack.h"
#include "tracer/word.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N_MADE = 1 << 18, MAX_PROBES = 16, TENSOR_SPACING = 256, ARGUMENT_SIZE = 128 };

static struct made {
    const void * object;
    bool is_tensor;
    struct sp_stack stack;
} * made;

// Neighbours in a memory pool get neighbouring slots, so that a run touches few pages.
static struct made * slot_of(const void * object) {
    made = made ? made : sp_reserve(N_MADE, sizeof *made);
    size_t index = (uintptr_t) object / TENSOR_SPACING;
    for (size_t i = 1; i < MAX_PROBES && made[index % N_MADE].object && made[index % N_MADE].object != object; i++) {
        index += i * i;
    }
    return &made[index % N_MADE];
}

SP_TAKES_SHADOWS void sp_trace_made(const void * object, bool is_tensor) {
    sp_slots_clear(2);
    *slot_of(object) = (struct made) {object, is_tensor, sp_stack_here()};
}

SP_TAKES_SHADOWS bool sp_trace_is_tensor(const void * object) {
    sp_slots_clear(1);
    return slot_of(object)->object == object && slot_of(object)->is_tensor;
}

struct sp_stack sp_made_at(const void * object) {
    return object && slot_of(object)->object == object ? slot_of(object)->stack : (struct sp_stack) {0};
}

static struct sp_recorded_number read_number(const void * address) {
    struct sp_recorded_number number = {0};
    memcpy(&number.value, address, sizeof number.value);
    sp_term term = sp_hook_load(address, 0, sizeof number.value, SP_ACCESS_INTEGER);
    number.term = term && sp_value_of(term) == number.value ? term : 0;
    return number;
}

struct sp_recorded_tensor sp_scene_tensor(const char * role, const struct sp_tensor * tensor) {
    struct sp_recorded_tensor recorded = {.role = sp_record_text(role),
                                          .name = sp_record_text(tensor->name),
                                          .op = sp_record_text(tensor->op),
                                          .type = sp_record_text(tensor->type.name),
                                          .is_view = tensor->parent != NULL,
                                          .offset = read_number(&tensor->offset),
                                          .made_at = sp_made_at(tensor->origin),
                                          .address = (uintptr_t) tensor->origin};
    for (size_t i = 0; i < SP_DIMS; i++) {
        recorded.ne[i] = read_number(&tensor->ne[i]);
        recorded.nb[i] = read_number(&tensor->nb[i]);
    }
    return recorded;
}

// They follow the context, and a type or a source.
void sp_scene_note_extents(const char * function, uint32_t call) {
    enum { FIRST = 2 };
    struct sp_record * record = sp_tracer.record;
    if (fnmatch("ggml_@(new_tensor|view|reshape|cont|repeat)_[1-4]d", function, FNM_EXTMATCH) != 0) {
        return;
    }
    uint32_t at = 0, count = (uint32_t) (function[strlen(function) - 2] - '0');
    while (at < record->n_extents && record->extents[at].call != call) {
        at++;
    }
    for (uint32_t i = 0; i < count && at < SP_MAX_EXTENTS; i++) {
        record->extents[at++] = (struct sp_recorded_extent) {call, i, read_number(&sp_ggml_arguments[FIRST + i])};
    }
    record->n_extents = at > record->n_extents ? at : record->n_extents;
}

static bool add_operand(struct sp_recorded_scene * scene, const char * role, const struct sp_tensor * tensor) {
    if (scene->n_tensors + 2 > sizeof scene->tensors / sizeof *scene->tensors) {
        return false;
    }
    if (tensor->parent) {
        char parent[ARGUMENT_SIZE];
        snprintf(parent, sizeof parent, "%s_parent", role);
        scene->tensors[scene->n_tensors++] = sp_scene_tensor(parent, tensor->parent);
    }
    scene->tensors[scene->n_tensors++] = sp_scene_tensor(role, tensor);
    return true;
}

void sp_scene_of_node(struct sp_recorded_scene * scene, const struct sp_tensor * node) {
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        char role[ARGUMENT_SIZE];
        snprintf(role, sizeof role, "src%d", i);
        if (node->sources[i]) {
            add_operand(scene, role, node->sources[i]);
        }
    }
    add_operand(scene, "node", node);
    memcpy(scene->op_params, node->op_params, sizeof scene->op_params);
}

static void write_float(char * text, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    snprintf(text, ARGUMENT_SIZE,
             isfinite(value) ? "%#.9gf"
             : isnan(value)  ? "NAN"
             : value < 0     ? "-INFINITY"
                             : "INFINITY",
             (double) value);
}

static void write_extents(char * text, const int64_t * ne, int64_t count) {
    snprintf(text, ARGUMENT_SIZE, "(const int64_t[]) {%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 "}",
             count > 0 ? ne[0] : 1, count > 1 ? ne[1] : 1, count > 2 ? ne[2] : 1, count > 3 ? ne[3] : 1);
}

static bool write_argument(char * text, const char * signature, uint32_t index, const struct sp_tensor * tensor) {
    int64_t value = sp_ggml_arguments[index];
    if (tensor) {
        snprintf(text, ARGUMENT_SIZE, "arg%" PRIu32, index);
        return add_operand(&sp_tracer.record->crash, text, tensor);
    }
    if (signature[index] == 'f') {
        write_float(text, (uint32_t) value);
    } else if (strchr("na", signature[index]) && index && value) {
        write_extents(text, (const int64_t *) value, signature[index] == 'a' ? SP_DIMS : sp_ggml_arguments[index - 1]);
    } else if (strchr("ilby", signature[index])) {
        snprintf(text, ARGUMENT_SIZE, "%" PRId64, value);
    } else {
        snprintf(text, ARGUMENT_SIZE, signature[index] == 'c' ? "ctx" : "NULL");
        return signature[index] == 'c' || !value;
    }
    return true;
}

SP_TAKES_SHADOWS void sp_trace_note_crash(const char * function, const char * signature,
                                          const struct sp_tensor * const * tensors) {
    sp_slots_clear(3);
    char call[(SP_MAX_GGML_ARGUMENTS + 1) * (ARGUMENT_SIZE + 2)], argument[ARGUMENT_SIZE];
    int length = snprintf(call, ARGUMENT_SIZE, "%.100s(", function);
    for (uint32_t i = 0; signature[i]; i++) {
        if (!write_argument(argument, signature, i, tensors[i])) {
            return;
        }
        length += sprintf(call + length, "%s%s", argument, signature[i + 1] ? ", " : ")");
    }
    sp_tracer.record->crash.call = sp_record_text(call);
}
