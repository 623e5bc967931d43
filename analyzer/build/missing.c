#include "analyzer/build/missing.h"

#include <string.h>

#include "analyzer/instrument/assumption.h"
#include "tracer/abi/hooks.h"

char * sp_missing_definitions(const char * linker_output, const char * compile_error) {
    static const char complaint[] = "error: undefined symbol: ";
    // A call of a function in any other section would concretize every parameter.
    char * text = sp_format(".section .note.GNU-stack\n.section " SP_TRACED_SECTION ", \"ax\"\n");
    for (const char * at = linker_output; (at = strstr(at, complaint));) {
        at += strlen(complaint);
        char * symbol = sp_format("%.*s", (int) strcspn(at, "\"\\\n"), at);
        char * reason = sp_format("it calls %s, which has no stand-in", sp_symbol_name(symbol));
        if (compile_error) {
            sp_append(&reason, " or lies in a file that does not compile as host code (%s)", compile_error);
        }
        sp_append(&text, ".globl \"%s\"\n\"%s\": lea 1f(%%rip), %%rdi\njmp sp_undecided\n1: .byte ", symbol, symbol);
        for (const unsigned char * c = (const unsigned char *) reason; *c; c++) {
            sp_append(&text, "%d, ", *c);
        }
        sp_append(&text, "0\n");
    }
    return text;
}
