// A graph as text, with a line for each tensor.
#include "analyzer/report/excerpt.h"
#include "analyzer/report/report.h"
#include "analyzer/report/terminal.h"
#include "analyzer/source/digest.h"
#include "base/file.h"
#include "base/map.h"
#include "base/random.h"

enum { CALL, SHAPE, STRIDES, PLACE, N_COLUMNS };
enum { WIDEST = 56 }; // a longer cell pushes its own line out, and not the whole column

// A call that aborts has no result, and so no type.
static const char * call_text(const struct sp_drawn_tensor * drawn, size_t index) {
    struct sp_strings operands = {0};
    for (size_t i = 0; i < drawn->operands.count; i++) {
        SP_PUSH(&operands, sp_format("%%%zu", drawn->operands.items[i]));
    }
    const char * call =
        sp_format("%.*s(%s)", (int) strcspn(drawn->tensor.op, "("), drawn->tensor.op, sp_strings_join(&operands, ", "));
    return sp_format("%%%zu %s%s%s", index, *drawn->tensor.type ? sp_tensor_label(&drawn->tensor) : "",
                     *drawn->tensor.type && drawn->is_node ? " = " : "", drawn->is_node ? call : "");
}

static uint64_t key_of(struct sp_place place) {
    return sp_mix_word(sp_number_of(place.file), (uint64_t) place.line);
}

// For each frame, the number of nodes that were made under it.
static struct sp_map count_frames(const struct sp_drawing * drawing, size_t * n_nodes) {
    struct sp_map counts = {0};
    for (const struct sp_drawn_tensor * drawn = drawing->tensors.items;
         drawn < drawing->tensors.items + drawing->tensors.count; drawn++) {
        *n_nodes += drawn->is_node;
        for (size_t i = 0; drawn->is_node && i < drawn->trace.count; i++) {
            uint64_t key = key_of(drawn->trace.items[i]);
            sp_map_put(&counts, key, (void *) ((size_t) sp_map_get(&counts, key) + 1));
        }
    }
    return counts;
}

// A helper's line says little without the builder's, which is the last frame ahead of those that most nodes share.
static const char * place_text(const struct sp_result * result, const struct sp_drawn_tensor * drawn,
                               const struct sp_map * counts, size_t n_nodes) {
    char * text = sp_format("%s", sp_place_text(result, drawn->tensor.made_at));
    size_t last = 0;
    while (drawn->is_node && last + 1 < drawn->trace.count &&
           2 * (size_t) sp_map_get(counts, key_of(drawn->trace.items[last + 1])) <= n_nodes) {
        last++;
    }
    if (last) {
        sp_append(&text, " from %s:%d", basename(drawn->trace.items[last].file), drawn->trace.items[last].line);
    }
    for (size_t i = 0; i < drawn->rules.count; i++) {
        sp_append(&text, "  error [%s]", drawn->rules.items[i]);
    }
    return text;
}

static struct sp_strings cells_of(const struct sp_drawn_tensor * drawn, size_t index, const char * place) {
    const struct sp_shown_tensor * tensor = &drawn->tensor;
    size_t rank = sp_tensor_rank(tensor);
    bool has_offset = tensor->is_view && (tensor->offset.value || tensor->offset.formula);
    struct sp_strings cells = {0};
    SP_PUSH(&cells, call_text(drawn, index));
    SP_PUSH(&cells, *tensor->type ? sp_format("%s [%s]", tensor->type, sp_sizes_text(tensor->ne, rank, SP_SIZE_NAME))
                                  : "aborts");
    SP_PUSH(&cells,
            !*tensor->type
                ? ""
                : sp_format("nb [%s]%s", sp_sizes_text(tensor->nb, rank, SP_SIZE_NAME),
                            has_offset ? sp_format(" + %s", sp_sizes_text(&tensor->offset, 1, SP_SIZE_NAME)) : ""));
    SP_PUSH(&cells, place);
    return cells;
}

void sp_drawing_text(const struct sp_drawing * drawing, FILE * stream) {
    const struct sp_result * result = &(struct sp_result) {.title = drawing->title};
    struct SP_LIST(struct sp_strings) rows = {0};
    int widths[N_COLUMNS] = {0};
    size_t n_shown = 0, n_nodes = 0;
    struct sp_map counts = count_frames(drawing, &n_nodes);
    for (size_t i = 0; i < drawing->tensors.count; i++) {
        if (drawing->tensors.items[i].is_shown) {
            SP_PUSH(&rows, cells_of(&drawing->tensors.items[i], i,
                                    place_text(result, &drawing->tensors.items[i], &counts, n_nodes)));
            n_shown += drawing->tensors.items[i].is_node && *drawing->tensors.items[i].tensor.type;
        }
    }
    for (size_t i = 0; i < rows.count * N_COLUMNS; i++) {
        int width = (int) strlen(rows.items[i / N_COLUMNS].items[i % N_COLUMNS]);
        widths[i % N_COLUMNS] = width > widths[i % N_COLUMNS] && width <= WIDEST ? width : widths[i % N_COLUMNS];
    }
    for (size_t i = 0; i < rows.count; i++) {
        const char * const * cells = rows.items[i].items;
        sp_put_line(stream, sp_format("%-*s  %-*s  %-*s  %s", widths[CALL], cells[CALL], widths[SHAPE], cells[SHAPE],
                                      widths[STRIDES], cells[STRIDES], cells[PLACE]));
    }
    fputc('\n', stream);
    sp_put_line(stream,
                sp_format("%s: %zu of the graph's %s", sp_path_shorten(drawing->title.name, drawing->title.root),
                          n_shown, sp_counted(drawing->n_nodes, "node")));
    sp_put_wrapped(stream, "at", drawing->point.count ? sp_assignment_text(&drawing->point) : "the defaults");
    for (size_t i = 0; i < drawing->definitions.count; i++) {
        sp_put_row(stream, i ? "" : "here", drawing->definitions.items[i]);
    }
    if (drawing->ending) {
        sp_put_row(stream, "ends early", drawing->ending);
    }
}
