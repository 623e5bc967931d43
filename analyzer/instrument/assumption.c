#include "analyzer/instrument/assumption.h"

#include <stdlib.h>
#include <string.h>

char * demangle(const char * symbol, char * buffer, size_t * size, int * status) __asm__("__cxa_demangle");

char * sp_plain_function_name(const char * demangled) {
    char * plain = sp_allocate(strlen(demangled) + 1, 1);
    size_t length = 0;
    int depth = 0;
    bool seen_parameters = false;
    for (const char * c = demangled; *c; c++) {
        if (strchr("<([", *c)) {
            seen_parameters |= !depth && *c == '(' && !sp_starts_with(c, "(anonymous");
            depth++;
        } else if (strchr(">)]", *c) && depth) {
            depth--;
        } else if (!depth && *c == ' ') {
            length = seen_parameters ? length : 0; // what came before was the result's type
            c += seen_parameters ? strspn(c + 1, "constvolatile&") : 0;
        } else if (!depth && (length || !strchr(":*&", *c))) {
            plain[length++] = *c;
        }
    }
    plain[length] = '\0';
    return plain;
}

char * sp_symbol_name(const char * symbol) {
    char * demangled = sp_starts_with(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    char * name = sp_plain_function_name(demangled ? demangled : symbol);
    free(demangled);
    return name;
}

bool sp_symbol_has_parameters(const char * symbol) {
    char * demangled = sp_starts_with(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    bool has_them = demangled && sp_strings_match(SP_STRINGS("*)", "*) const"), demangled);
    free(demangled);
    return has_them;
}

int sp_assumption_find(const struct sp_assumptions * assumptions, const char * symbol) {
    if (!assumptions || !assumptions->count) {
        return -1;
    }
    char * name = sp_symbol_name(symbol);
    size_t index = 0;
    while (index < assumptions->count && !sp_strings_match(&assumptions->items[index].functions, name) &&
           !sp_strings_match(&assumptions->items[index].functions, symbol)) {
        index++;
    }
    free(name);
    return index < assumptions->count ? (int) index : -1;
}

struct sp_assumption sp_assumption_of_filling(void) {
    struct sp_assumption assumption = {.scope = SP_SCOPE_FILL,
                                       .reason = "filling a new std::vector of numbers writes only its elements"};
    sp_strings_extend(&assumption.functions, SP_STRINGS("_ZSt27__uninitialized_default_n_aIP[a-jlmstxy]m*",
                                                        "_ZSt24__uninitialized_fill_n_aIP[a-jlmstxy]m*"));
    return assumption;
}
