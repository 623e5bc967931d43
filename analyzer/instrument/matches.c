#include "analyzer/instrument/matches.h"

#include "analyzer/instrument/passes.h"

#include <stdlib.h>

char * sp_match_text(const char * kind, size_t index) {
    return sp_format("shapeproof's %s %zu matches", kind, index);
}

static void note(struct sp_rewriter * rewriter, const char * symbol, const struct sp_strings * patterns,
                 const char * kind, size_t index) {
    char * name = sp_symbol_name(symbol);
    if (sp_strings_match(patterns, name) || sp_strings_match(patterns, symbol)) {
        sp_add_text(rewriter, "sp_matches", sp_match_text(kind, index));
    }
    free(name);
}

void sp_note_matches(struct sp_rewriter * rewriter, LLVMValueRef function) {
    const struct sp_cuts * cuts = rewriter->options->cuts;
    const struct sp_assumptions * assumptions = rewriter->options->assumptions;
    size_t length = 0;
    const char * symbol = LLVMGetValueName2(function, &length);
    for (size_t i = 0; cuts && i < cuts->count; i++) {
        if (cuts->items[i].is_required) {
            note(rewriter, symbol, &cuts->items[i].functions, "cut", i);
        }
    }
    for (size_t i = 0; assumptions && i < assumptions->count; i++) {
        if (assumptions->items[i].is_required) {
            note(rewriter, symbol, &assumptions->items[i].functions, "assumption", i);
        }
    }
}
