#include "analyzer/explain/drawing.h"

#include "analyzer/explain/reading.h"
#include "analyzer/prove/assignment.h"
#include "base/random.h"

#include <stdlib.h>

struct sheet {
    const struct sp_record * record;
    bool folds;
    struct sp_drawing drawing;
    struct SP_LIST(struct sp_recorded_tensor) recorded; // for each of the drawing's
    struct sp_map by_address, by_call;                  // an index + 1
};

static uint64_t call_of(const struct sp_recorded_tensor * tensor) {
    uint64_t key = tensor->made_at.frames[0] ? 0 : tensor->address;
    for (size_t i = 0; i < SP_MAX_FRAMES; i++) {
        key = sp_mix_word(key, tensor->made_at.frames[i]);
    }
    return key;
}

static size_t add(struct sheet * sheet, const struct sp_recorded_tensor * tensor, struct sp_drawn_tensor drawn) {
    drawn.count = 1;
    drawn.is_shown = true;
    SP_PUSH(&sheet->drawing.tensors, drawn);
    SP_PUSH(&sheet->recorded, *tensor);
    sp_map_put(&sheet->by_address, tensor->address | 1, (void *) sheet->recorded.count);
    return sheet->recorded.count - 1;
}

static struct sp_drawn_tensor with_operands(struct sheet * sheet, const struct sp_recorded_tensor * tensors,
                                            size_t count) {
    struct sp_drawn_tensor drawn = {.is_node = true};
    for (const struct sp_recorded_tensor * next = tensors; next < tensors + count; next++) {
        size_t known = (size_t) sp_map_get(&sheet->by_address, next->address | 1);
        if (!sp_ends_with(sheet->record->text + next->role, "_parent")) {
            size_t operand = known ? known - 1 : add(sheet, next, (struct sp_drawn_tensor) {0});
            SP_PUSH(&drawn.operands, operand);
        }
    }
    return drawn;
}

// One call may make several nodes, as ggml_conv_2d does, and those differ in their operations.
static void add_node(struct sheet * sheet, const struct sp_recorded_scene * scene) {
    const struct sp_recorded_tensor * node = &scene->tensors[scene->n_tensors - 1];
    uint64_t call = sp_mix_word(call_of(node), sp_number_of(sheet->record->text + node->op));
    size_t earlier = sheet->folds ? (size_t) sp_map_get(&sheet->by_call, call) : 0;
    if (earlier) {
        sheet->drawing.tensors.items[earlier - 1].count++;
        sp_map_put(&sheet->by_address, node->address | 1, (void *) earlier);
    } else {
        sp_map_put(&sheet->by_call, call,
                   (void *) (add(sheet, node, with_operands(sheet, scene->tensors, scene->n_tensors - 1)) + 1));
    }
}

// The call that aborts has no result, and is drawn in place of one.
static void add_crash(struct sheet * sheet) {
    const struct sp_record * record = sheet->record;
    if (record->outcome == SP_OUTCOME_CRASHED && record->crash.call) {
        add(sheet, &(struct sp_recorded_tensor) {.op = record->crash.call, .made_at = record->stack},
            with_operands(sheet, record->crash.tensors, record->crash.n_tensors));
    }
}

static void mark_violations(struct sheet * sheet) {
    const struct sp_record * record = sheet->record;
    for (size_t i = 0; i < sheet->recorded.count * record->n_violations; i++) {
        const struct sp_recorded_violation * violation = &record->violations[i % record->n_violations];
        size_t at = i / record->n_violations;
        if (memcmp(&violation->stack, &sheet->recorded.items[at].made_at, sizeof violation->stack) == 0) {
            sp_strings_add_once(&sheet->drawing.tensors.items[at].rules, record->text + violation->rule);
        }
    }
}

static const char * ending_of(const struct sp_runner * runner) {
    const struct sp_record * record = runner->record;
    return record->outcome == SP_OUTCOME_FINISHED  ? NULL
           : record->outcome == SP_OUTCOME_CRASHED ? sp_runner_describe_crash(runner)
           : record->message                       ? sp_format("%s", record->text + record->message)
           : record->outcome == SP_OUTCOME_REFUSED
               ? sp_format("the program refuses this point: %s", sp_child_last_words(&runner->child))
               : "sp_assume leaves this point out";
}

struct sp_drawing sp_drawing_make(const struct sp_runner * runner, bool folds) {
    const struct sp_record * record = runner->record;
    struct sheet sheet = {record, folds, .drawing = {.n_nodes = record->n_scenes, .ending = ending_of(runner)}};
    for (uint32_t i = 0; i < record->n_scenes; i++) {
        add_node(&sheet, &record->scenes[i]);
    }
    add_crash(&sheet);
    mark_violations(&sheet);

    struct sp_space * space = sp_allocate(1, sizeof *space);
    struct sp_symbolizer symbolizer = {.program = runner->program};
    struct sp_reading reading;
    sp_terms_init(&space->terms);
    for (size_t i = 0; i < sheet.recorded.count; i++) {
        sp_symbolizer_want(&symbolizer, &sheet.recorded.items[i].made_at);
    }
    sp_reading_open(&reading, space, &symbolizer, record);
    struct sp_shown_tensors shown = sp_reading_tensors(&reading, sheet.recorded.items, sheet.recorded.count);
    for (size_t i = 0; i < sheet.drawing.tensors.count; i++) {
        sheet.drawing.tensors.items[i].tensor = shown.items[i];
        sheet.drawing.tensors.items[i].trace = sp_symbolize_stack(&symbolizer, &sheet.recorded.items[i].made_at);
    }
    sheet.drawing.definitions = sp_names_define(&reading.names);
    SP_EACH_BIT(index, reading.names.point.given) {
        SP_PUSH(&sheet.drawing.point,
                sp_value_of_parameter(&space->parameters[index], reading.names.point.values[index]));
    }
    sp_reading_close(&reading);
    free(sheet.recorded.items);
    return sheet.drawing;
}
