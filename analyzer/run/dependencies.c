#include "analyzer/run/dependencies.h"

#include "analyzer/source/digest.h"
#include "base/file.h"
#include "base/random.h"
#include "tracer/abi/ledger.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

#include <string.h>

struct sp_definition {
    const struct sp_ledger_entry * entry;
    struct sp_definition * namesake; // the next in link order
    uint64_t summary;                // of all with its name; 0 until it is asked for
};

void sp_dependencies_add(struct sp_dependencies * dependencies, const struct sp_inputs * inputs) {
    dependencies->marks = dependencies->marks ? dependencies->marks : sp_allocate(SP_MAX_MARKS, 1);
    for (size_t i = 0; i < SP_MAX_MARKS; i++) {
        dependencies->marks[i] |= inputs->marks[i];
    }
    // A run that was killed may have left a hole.
    const char * end = inputs->text + (inputs->size < SP_MAX_INPUT_TEXT ? inputs->size : 0);
    for (const char * next = inputs->text; next < end; next += strlen(next) + 1) {
        dependencies->is_incomplete |= *next != SP_INPUT_VARIABLE;
        sp_strings_add_once(&dependencies->reads, next);
    }
    dependencies->is_incomplete |= inputs->is_incomplete;
}

void sp_dependencies_add_lookups(struct sp_dependencies * dependencies, const struct sp_program * program,
                                 const struct sp_lookups * lookups) {
    dependencies->is_incomplete |= lookups->is_incomplete || program->inputs.is_incomplete;
    for (size_t i = 0; i < lookups->entries.count; i++) {
        const char *entry = lookups->entries.items[i], *path = entry + 1;
        if (*entry == SP_LOOKUP_PROGRAM) { // another program's variables are not seen
            dependencies->is_incomplete |= !sp_equal(path, program->path);
        } else if (!sp_is_machine_path(path) && !sp_path_under(path, program->recipe->cache) &&
                   !sp_equal(path, program->recipe->cache)) {
            sp_strings_add_once(&dependencies->reads, entry);
        }
    }
    sp_strings_add_once(&dependencies->reads, sp_format("%cLD_LIBRARY_PATH", SP_INPUT_VARIABLE));
    sp_strings_add_once(&dependencies->reads, sp_format("%cLD_PRELOAD", SP_INPUT_VARIABLE));
}

static bool has_symbol(LLVMBinaryRef binary, const struct sp_strings * names) {
    bool found = false;
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !found && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        found = sp_strings_contain(names, LLVMGetSymbolName(symbol));
    }
    LLVMDisposeSymbolIterator(symbol);
    return found;
}

static void index_entries(struct sp_ledger * ledger, const uint64_t * words, size_t count) {
    const size_t head = sizeof(struct sp_ledger_entry) / sizeof *words;
    for (size_t at = 0; at + head <= count;) {
        const struct sp_ledger_entry * entry = (const void *) (words + at);
        at += head + entry->n_references;
        if (at <= count && entry->name) {
            SP_PUSH(&ledger->definitions, (struct sp_definition) {.entry = entry});
        }
    }
    for (size_t i = ledger->definitions.count; i-- > 0;) {
        struct sp_definition * definition = &ledger->definitions.items[i];
        definition->namesake = sp_map_get(&ledger->by_name, definition->entry->name);
        sp_map_put(&ledger->by_name, definition->entry->name, definition);
    }
}

bool sp_ledger_read(const struct sp_program * program, struct sp_ledger * ledger, struct sp_error * error) {
    LLVMMemoryBufferRef buffer = NULL;
    char * message = NULL;
    LLVMBinaryRef binary = LLVMCreateMemoryBufferWithContentsOfFile(program->path, &buffer, &message)
                               ? NULL
                               : LLVMCreateBinary(buffer, NULL, &message);
    if (!binary) {
        return sp_fail(error, "cannot read %s: %s", program->path, message);
    }
    *ledger = (struct sp_ledger) {
        .reads_environment = has_symbol(binary, SP_STRINGS("environ", "__environ", "_environ", SP_TAKES_ENVIRONMENT))};
    uint64_t n_marks = 0;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        const char * name = LLVMGetSectionName(section);
        size_t count = LLVMGetSectionSize(section) / sizeof(uint64_t);
        if (name && sp_equal(name, SP_LEDGER_SECTION)) {
            index_entries(ledger, sp_duplicate(LLVMGetSectionContents(section), count, sizeof(uint64_t)), count);
        } else if (name && sp_equal(name, SP_MARKS_SECTION)) {
            n_marks = LLVMGetSectionSize(section);
        }
    }
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(buffer);
    return (n_marks && n_marks == ledger->definitions.count) ||
           sp_fail(error, "%s is damaged; delete it and run again", program->path);
}

struct sp_function_names sp_ledger_reached(const struct sp_ledger * ledger,
                                           const struct sp_dependencies * dependencies) {
    struct sp_function_names names = {0};
    for (size_t i = 0; dependencies->marks && i < ledger->definitions.count && i < SP_MAX_MARKS; i++) {
        if (dependencies->marks[i]) {
            SP_PUSH(&names, ledger->definitions.items[i].entry->name);
        }
    }
    return names;
}

static uint64_t mix(uint64_t key, uint64_t word) {
    key ^= word;
    return sp_random(&key);
}

static uint64_t summarise(const struct sp_ledger * ledger, uint64_t name);

// A function that is referred to counts only if it was entered, and then it is listed by itself.
static uint64_t summarise_entry(const struct sp_ledger * ledger, const struct sp_ledger_entry * entry) {
    const uint64_t * references = (const uint64_t *) (entry + 1);
    uint64_t key = entry->content;
    for (uint32_t i = 0; i < entry->n_references; i++) {
        const struct sp_definition * meant = sp_map_get(&ledger->by_name, references[i]);
        key = mix(key, meant && meant->entry->is_function ? 1 : summarise(ledger, references[i]));
    }
    return key;
}

// Any of a name's definitions may be the one that the linker kept. One more copy of the same changes nothing.
static uint64_t summarise(const struct sp_ledger * ledger, uint64_t name) {
    struct sp_definition * first = sp_map_get(&ledger->by_name, name);
    if (!first || first->summary) {
        return first ? first->summary : 0;
    }
    first->summary = 1; // data may refer to itself
    struct sp_map seen = {0};
    uint64_t summary = 0;
    for (const struct sp_definition * next = first; next; next = next->namesake) {
        uint64_t word = summarise_entry(ledger, next->entry) | 1;
        summary = sp_map_get(&seen, word) ? summary : mix(summary, word);
        sp_map_put(&seen, word, first);
    }
    sp_map_clear(&seen);
    return first->summary = summary | 2;
}

struct sp_key sp_ledger_key(struct sp_ledger * ledger, const struct sp_function_names * functions) {
    for (size_t i = 0; i < ledger->definitions.count; i++) {
        ledger->definitions.items[i].summary = 0;
    }
    struct sp_digest digest;
    sp_digest_start(&digest);
    for (size_t i = 0; i <= functions->count; i++) {
        uint64_t summary = summarise(ledger, i < functions->count ? functions->items[i] : SP_LEDGER_STARTUP);
        sp_digest_bytes(&digest, &summary, sizeof summary);
    }
    return sp_digest_key(&digest);
}
