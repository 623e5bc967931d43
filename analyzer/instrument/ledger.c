// Digests the module's printed form, in which nothing that has a meaning can be overlooked.
#include "tracer/abi/ledger.h"

#include "analyzer/instrument/passes.h"

#include <llvm-c/blake3.h>

#include <ctype.h>
#include <string.h>

struct words SP_LIST(uint64_t);

struct definition {
    enum { SHORTHAND, FUNCTION, VARIABLE, CONSTANT } kind; // a type or attributes; ...; a constant with no real name
    const char *start, *end;
    uint64_t name; // of a shorthand: its digest, once that is known
    LLVMValueRef function;
};

struct listing {
    struct sp_map by_token;
    struct SP_LIST(struct definition *) all;
};

static uint64_t finish(const llvm_blake3_hasher * hasher) {
    uint64_t word;
    llvm_blake3_hasher_finalize(hasher, (uint8_t *) &word, sizeof word);
    return word | 2;
}

static uint64_t digest_of(const char * text, size_t size, uint64_t scope) {
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    llvm_blake3_hasher_update(&hasher, &scope, sizeof scope);
    llvm_blake3_hasher_update(&hasher, text, size);
    return finish(&hasher);
}

// Of a name with its sigil, or of a string. A quote inside either is escaped by its number.
static size_t token_length(const char * token) {
    const char * end = token + (*token != '"');
    if (*end == '"') {
        return (size_t) (strchr(end + 1, '"') + 1 - token);
    }
    while (isalnum((unsigned char) *end) || (*end && strchr("_.$-", *end))) {
        end++;
    }
    return (size_t) (end - token);
}

static uint64_t digest_text(struct listing * listing, const char * text, const char * end, struct words * references) {
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    for (const char * next = text; next < end;) {
        size_t length = strchr("@%#!\"", *next) ? token_length(next) : 1;
        bool is_number = length > 1 && isdigit((unsigned char) next[1]);
        bool is_name = length > 1 && (*next == '@' || *next == '#' || (*next == '%' && !is_number));
        uint64_t token = is_name ? digest_of(next, length, 0) : 0;
        struct definition * meant = token ? sp_map_get(&listing->by_token, token) : NULL;
        if (meant && meant->kind == SHORTHAND && !meant->name) {
            meant->name = digest_text(listing, meant->start, meant->end, references);
        }
        if (*next == '@') {
            SP_PUSH(references, meant ? meant->name : token);
        }
        if ((*next == '!' && is_number) || (meant && (meant->kind == SHORTHAND || meant->kind == CONSTANT))) {
            llvm_blake3_hasher_update(&hasher, text, (size_t) (next + 1 - text));
            llvm_blake3_hasher_update(&hasher, meant ? &meant->name : &token,
                                      meant && meant->kind == SHORTHAND ? sizeof token : 0);
            text = next + length;
        }
        next += length;
    }
    llvm_blake3_hasher_update(&hasher, text, (size_t) (end - text));
    return finish(&hasher);
}

static void define(struct listing * listing, const char * token, struct definition definition) {
    struct definition * kept = sp_duplicate(&definition, 1, sizeof definition);
    sp_map_put(&listing->by_token, digest_of(token, token_length(token), 0), kept);
    SP_PUSH(&listing->all, kept);
}

// A static function is named with its file. Returns the end of its text.
static const char * define_function(struct listing * listing, const char * line, LLVMValueRef function) {
    unsigned size = 0;
    const char * file = sp_starts_with(line, "define internal ") ? LLVMGetDebugLocFilename(function, &size) : NULL;
    const char *token = strchr(line, '@'), *end = strstr(line, "\n}\n");
    uint64_t name = digest_of(token, token_length(token), size ? digest_of(file, size, 0) : 0);
    define(listing, token, (struct definition) {FUNCTION, line, end, name, function});
    return end;
}

// Nothing stores the name of a static variable, so its unit will do.
static void define_other(struct listing * listing, const char * line, const char * end, uint64_t unit) {
    const char * token = sp_starts_with(line, "attributes ") ? strchr(line, '#') : line;
    const char * rest = token + (*token == '\n' ? 0 : token_length(token));
    if (*token == '%' || *token == '#') {
        define(listing, token, (struct definition) {SHORTHAND, rest, end, 0, NULL});
    } else if (sp_starts_with(line, "@sp.constructor") || sp_starts_with(line, "module asm")) {
        define(listing, token, (struct definition) {VARIABLE, line, end, SP_LEDGER_STARTUP, NULL});
    } else if (*token == '@' && !sp_starts_with(rest, " = external ") && !sp_starts_with(rest, " = extern_weak ")) {
        bool is_constant = sp_starts_with(rest, " = private unnamed_addr constant ");
        bool is_local = sp_starts_with(rest, " = private ") || sp_starts_with(rest, " = internal ");
        uint64_t name = digest_of(token, token_length(token), is_local ? unit : 0);
        define(listing, token, (struct definition) {is_constant ? CONSTANT : VARIABLE, rest, end, name, NULL});
    }
}

static void list_definitions(struct listing * listing, const char * text, LLVMModuleRef module, uint64_t unit) {
    LLVMValueRef function = NULL;
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (sp_starts_with(line, "define ")) {
            do {
                function = function ? LLVMGetNextFunction(function) : LLVMGetFirstFunction(module);
            } while (LLVMIsDeclaration(function));
            end = define_function(listing, line, function);
        } else {
            define_other(listing, line, end, unit);
        }
    }
}

// A report names each call of sp_assume by its line.
static uint64_t with_lines_of_assumptions(uint64_t content, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        if (sp_equal(sp_callee_name(instructions.items[i]), "sp_assume")) {
            content = digest_of((const char *) &content, sizeof content, LLVMGetDebugLocLine(instructions.items[i]));
        }
    }
    free((void *) instructions.items);
    return content;
}

static LLVMValueRef add_section(struct sp_rewriter * rewriter, const char * name, const void * data, size_t size) {
    LLVMValueRef bytes = LLVMConstStringInContext2(LLVMGetModuleContext(rewriter->module), data, size, true);
    LLVMValueRef global = LLVMAddGlobal(rewriter->module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(global, bytes);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetSection(global, name);
    LLVMSetAlignment(global, 1);
    return global;
}

void sp_keep_ledger(struct sp_rewriter * rewriter, const char * unit) {
    char * text = LLVMPrintModuleToString(rewriter->module);
    struct listing listing = {0};
    struct words words = {0};
    struct sp_values functions = {0}; // by entry
    list_definitions(&listing, text, rewriter->module, digest_of(unit, strlen(unit), 0));
    for (size_t i = 0; i < listing.all.count; i++) {
        const struct definition * definition = listing.all.items[i];
        size_t start = words.count, head = sizeof(struct sp_ledger_entry) / sizeof *words.items;
        if (definition->kind == SHORTHAND) {
            continue;
        }
        while (words.count < start + head) {
            SP_PUSH(&words, 0);
        }
        uint64_t content = digest_text(&listing, definition->start, definition->end, &words);
        struct sp_ledger_entry entry = {
            definition->name, definition->function ? with_lines_of_assumptions(content, definition->function) : content,
            definition->function != NULL, (uint32_t) (words.count - start - head)};
        memcpy(words.items + start, &entry, sizeof entry);
        SP_PUSH(&functions, definition->function);
    }
    void * zeros = sp_allocate(functions.count + 1, 1);
    LLVMSetGlobalConstant(add_section(rewriter, SP_LEDGER_SECTION, words.items, words.count * sizeof *words.items),
                          true);
    LLVMValueRef marks = add_section(rewriter, SP_MARKS_SECTION, zeros, functions.count);
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.items[i]) {
            sp_map_put(&rewriter->marks, (uintptr_t) functions.items[i],
                       LLVMConstGEP2(rewriter->i8, marks, (LLVMValueRef[]) {sp_u64(rewriter, i)}, 1));
        }
    }
    for (size_t i = 0; i < listing.all.count; i++) {
        free(listing.all.items[i]);
    }
    free(zeros);
    free(words.items);
    free((void *) functions.items);
    free((void *) listing.all.items);
    sp_map_clear(&listing.by_token);
    LLVMDisposeMessage(text);
}

void sp_mark_entry(struct sp_rewriter * rewriter, LLVMValueRef function) {
    sp_insert_at_start(rewriter, LLVMGetEntryBasicBlock(function));
    LLVMValueRef shift = LLVMBuildLoad2(rewriter->builder, rewriter->i64,
                                        sp_emit_slot(rewriter, "sp_hook_marks_shift", rewriter->i64, 0), "");
    LLVMValueRef mark = sp_map_get(&rewriter->marks, (uintptr_t) function);
    LLVMBuildStore(rewriter->builder, LLVMConstInt(rewriter->i8, 1, false),
                   LLVMBuildGEP2(rewriter->builder, rewriter->i8, mark, &shift, 1, ""));
}
