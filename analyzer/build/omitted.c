#include "analyzer/build/omitted.h"

#include "analyzer/build/missing.h"
#include "analyzer/source/cache.h"
#include "base/file.h"

static const char * mark_path(const struct sp_recipe * recipe) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    for (size_t i = 0; i < recipe->omitted.count; i++) {
        sp_digest_text(&digest, sp_path_shorten(recipe->omitted.items[i], recipe->root));
    }
    return sp_cache_path(recipe->cache, sp_digest_key(&digest), ".whole");
}

bool sp_omitted_was_needed(const struct sp_recipe * recipe) {
    return recipe->omitted.count && sp_file_exists(mark_path(recipe));
}

// A class gets a table of virtual functions and a type_info, each of whose functions is the trap.
char * sp_omitted_definitions(const struct sp_recipe * recipe, const struct sp_strings * symbols) {
    char * text =
        sp_format(".section .note.GNU-stack\n.text\n"
                  ".Ltrap: push %%rax\nlea .Lmark(%%rip), %%rdi\nmov $0666, %%esi\ncall creat@PLT\n"
                  "lea .Lreason(%%rip), %%rdi\ncall sp_bad_input@PLT\n"
                  ".section .rodata\n.Lmark: %s.Lreason: %s"
                  ".section .data.rel.ro\n.balign 8\n.Ltable: .quad 0, .Ltype\n.rept 1024\n.quad .Ltrap\n.endr\n"
                  ".Ltype: .quad .Ltable + 16, .Lreason\n",
                  sp_assembly_text(mark_path(recipe)), sp_assembly_text("a run entered a file that was not compiled"));
    for (size_t i = 0; i < symbols->count; i++) {
        const char * symbol = symbols->items[i];
        const char * meaning = sp_starts_with(symbol, "_ZTV")     ? ".Ltable"
                               : sp_starts_with(symbol, "_ZTI")   ? ".Ltype"
                               : sp_symbol_has_parameters(symbol) ? ".Ltrap"
                                                                  : NULL;
        if (!meaning) {
            return NULL;
        }
        sp_append(&text, ".globl \"%s\"\n.set \"%s\", %s\n", symbol, symbol, meaning);
    }
    return text;
}
