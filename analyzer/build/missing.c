#include "analyzer/build/missing.h"

#include <string.h>

#include "analyzer/instrument/assumption.h"
#include "tracer/abi/hooks.h"

struct sp_strings sp_missing_symbols(const char * linker_output) {
    static const char complaint[] = "error: undefined symbol: ";
    struct sp_strings symbols = {0};
    for (const char * at = linker_output; (at = strstr(at, complaint));) {
        at += strlen(complaint);
        SP_PUSH(&symbols, sp_format("%.*s", (int) strcspn(at, "\"\\\n"), at));
    }
    return symbols;
}

char * sp_assembly_text(const char * text) {
    char * bytes = sp_format(".byte ");
    for (const unsigned char * c = (const unsigned char *) text; *c; c++) {
        sp_append(&bytes, "%d, ", *c);
    }
    sp_append(&bytes, "0\n");
    return bytes;
}

char * sp_missing_definitions(const struct sp_strings * symbols, const char * compile_error) {
    // A call of a function in any other section would concretize every parameter.
    char * text = sp_format(".section .note.GNU-stack\n.section " SP_TRACED_SECTION ", \"ax\"\n");
    for (size_t i = 0; i < symbols->count; i++) {
        const char * symbol = symbols->items[i];
        char * reason = sp_format("it calls %s, which has no stand-in", sp_symbol_name(symbol));
        if (compile_error) {
            sp_append(&reason, " or lies in a file that does not compile as host code (%s)", compile_error);
        }
        sp_append(&text, ".globl \"%s\"\n\"%s\": lea 1f(%%rip), %%rdi\njmp sp_undecided\n1: %s", symbol, symbol,
                  sp_assembly_text(reason));
    }
    return text;
}
