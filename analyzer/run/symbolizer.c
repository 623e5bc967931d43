#include "analyzer/run/symbolizer.h"

#include "analyzer/source/bitcode.h"
#include "base/file.h"
#include "base/process.h"

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

void sp_symbolizer_want(struct sp_symbolizer * symbolizer, const struct sp_stack * stack) {
    for (size_t i = 0; i < SP_MAX_FRAMES && stack->frames[i]; i++) {
        if (!sp_map_get(&symbolizer->known, stack->frames[i])) {
            sp_map_put(&symbolizer->known, stack->frames[i], sp_allocate(1, sizeof(struct sp_places)));
            SP_PUSH(&symbolizer->wanted, sp_format("0x%x", stack->frames[i]));
        }
    }
}

static bool is_users(const struct sp_recipe * recipe, const char * file) {
    if (recipe->runs_backends) { // a helper that all operations share would make their faults one
        return sp_ggml_tree_owns(&recipe->ggml, file) && strchr(sp_path_under(file, recipe->ggml.folder), '/') &&
               !sp_starts_with(basename(file), "common.");
    }
    for (size_t i = 0; i < recipe->harness.count; i++) {
        const char * harness = recipe->harness.items[i].file;
        if (sp_equal(harness, file) ||
            (sp_path_under(harness, recipe->cache) && sp_equal(sp_path_parent(harness), sp_path_parent(file)))) {
            return true;
        }
    }
    for (size_t i = 0; i < recipe->project.count; i++) {
        if (recipe->project.items[i].origin == SP_ORIGIN_PROJECT && sp_equal(recipe->project.items[i].file, file)) {
            return true;
        }
    }
    return !sp_is_system_file(file) && !sp_path_under(file, recipe->cache) && !sp_ggml_tree_owns(&recipe->ggml, file);
}

// An inlined call gives several places for one address.
static void add_places(struct sp_symbolizer * symbolizer, json_t * answer) {
    const char * address = NULL;
    json_t * symbols = NULL;
    if (json_unpack(answer, "{s:s, s:o}", "Address", &address, "Symbol", &symbols) != 0) {
        return;
    }
    struct sp_places * places = sp_map_get(&symbolizer->known, strtoull(address, NULL, 16));
    for (size_t i = 0; places && i < json_array_size(symbols); i++) {
        struct sp_place place = {0};
        json_unpack(json_array_get(symbols, i), "{s:s, s:s, s:i, s:i, s:i}", "FileName", &place.file, "FunctionName",
                    &place.function, "Line", &place.line, "Column", &place.column, "StartLine", &place.function_line);
        if (place.line) {
            const char * in_tree = sp_path_under(place.file, SP_ANY_ROOT);
            place.file =
                sp_path_resolve(in_tree ? symbolizer->program->recipe->root : "/", in_tree ? in_tree : place.file);
            place.function = sp_plain_function_name(place.function);
        }
        if (place.line && is_users(symbolizer->program->recipe, place.file)) {
            const char * unpacked = sp_path_under(place.file, symbolizer->program->recipe->cache);
            place.file = unpacked && strchr(unpacked, '/') ? strchr(unpacked, '/') + 1 : place.file;
            SP_PUSH(places, place);
        }
    }
}

static void symbolize(struct sp_symbolizer * symbolizer) {
    struct sp_strings command = {0};
    sp_strings_extend(&command, SP_STRINGS(sp_tool("llvm-symbolizer"), "--output-style=JSON", "--no-debuginfod",
                                           "--obj", symbolizer->program->path));
    sp_strings_extend(&command, &symbolizer->wanted);
    symbolizer->wanted.count = 0;
    char * output = NULL;
    sp_process_run(&command, NULL, &output);
    json_t * answers = json_loads(output, 0, NULL);
    for (size_t i = 0; i < json_array_size(answers); i++) {
        add_places(symbolizer, json_array_get(answers, i));
    }
    json_decref(answers);
    free(output);
}

struct sp_places sp_symbolize_stack(struct sp_symbolizer * symbolizer, const struct sp_stack * stack) {
    sp_symbolizer_want(symbolizer, stack);
    if (symbolizer->wanted.count) {
        symbolize(symbolizer);
    }
    struct sp_places trace = {0};
    for (size_t i = 0; i < SP_MAX_FRAMES && stack->frames[i]; i++) {
        const struct sp_places * places = sp_map_get(&symbolizer->known, stack->frames[i]);
        for (size_t j = 0; j < places->count; j++) {
            SP_PUSH(&trace, places->items[j]);
        }
    }
    return trace;
}

struct sp_place sp_symbolize(struct sp_symbolizer * symbolizer, const struct sp_stack * stack) {
    struct sp_places trace = sp_symbolize_stack(symbolizer, stack);
    struct sp_place place = trace.count ? trace.items[0] : (struct sp_place) {0};
    free(trace.items);
    return place;
}
