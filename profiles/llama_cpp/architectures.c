#include "profiles/llama_cpp/architectures.h"

#include "analyzer/source/lines.h"
#include "base/file.h"
#include "profiles/holders.h"

#include <ctype.h>
#include <dirent.h>
#include <stdint.h>
#include <string.h>

static const char constant_prefix[] = "LLM_ARCH_";
static const struct sp_strings class_prefixes = {.items = (const char *[]) {"llama_model_", "llm_build_"}, .count = 2};

static void add_classes(const char * text, const char * next, struct sp_strings * classes) {
    for (size_t i = 0; i < class_prefixes.count; i++) {
        sp_words_add(text, class_prefixes.items[i], next, classes);
    }
}

static struct sp_holder read_model_file(const char * file) {
    struct sp_holder holder = {.file = file};
    const struct sp_strings * lines = sp_lines_of(file);
    for (size_t i = 0; i < lines->count; i++) {
        const char * code = sp_format(
            "%.*s", (int) (strstr(lines->items[i], "//") ? strstr(lines->items[i], "//") - lines->items[i] : INT32_MAX),
            lines->items[i]);
        add_classes(code, "", &holder.mentions);
        if (isalpha((unsigned char) *code)) {
            const char * head = sp_format("%.*s", (int) strcspn(code, "("), code);
            add_classes(head, "::", &holder.defines);
            add_classes(head, "<", &holder.defines);
        }
    }
    return holder;
}

static struct sp_holders read_holders(const char * root) {
    struct sp_holders holders = {0};
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/models/models.h", root));
    for (size_t i = 0; i < lines->count; i++) {
        if (sp_starts_with(lines->items[i], "struct ")) {
            SP_PUSH(&holders, (struct sp_holder) {0});
            add_classes(sp_format("%.*s", (int) strcspn(lines->items[i], ":"), lines->items[i]), "",
                        &holders.items[holders.count - 1].defines);
        }
        if (holders.count && !sp_starts_with(lines->items[i] + strspn(lines->items[i], " "), "//")) {
            add_classes(lines->items[i], "", &holders.items[holders.count - 1].mentions);
        }
    }
    struct dirent ** entries = NULL;
    for (int i = 0, count = scandir(sp_format("%s/src/models", root), &entries, NULL, alphasort); i < count; i++) {
        if (sp_ends_with(entries[i]->d_name, ".cpp")) {
            SP_PUSH(&holders, read_model_file(sp_format("%s/src/models/%s", root, entries[i]->d_name)));
        }
    }
    return holders;
}

static struct sp_holders holders_of(const char * root) {
    static struct sp_holders holders; // a check is about one tree
    holders = holders.count ? holders : read_holders(root);
    return holders;
}

static void add_users(const char * root, struct sp_strings * classes) {
    struct sp_holders holders = holders_of(root);
    for (size_t before = 0; before < classes->count;) {
        before = classes->count;
        for (const struct sp_holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
            for (size_t i = 0; i < holder->defines.count && sp_words_overlap(&holder->mentions, classes); i++) {
                sp_strings_add_once(classes, holder->defines.items[i]);
            }
        }
    }
}

static void add_used(const char * root, struct sp_strings * classes) {
    struct sp_holders holders = holders_of(root);
    for (size_t before = 0; before < classes->count;) {
        before = classes->count;
        for (const struct sp_holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
            for (size_t i = 0; i < holder->mentions.count && sp_words_overlap(&holder->defines, classes); i++) {
                sp_strings_add_once(classes, holder->mentions.items[i]);
            }
        }
    }
}

static struct sp_holders read_cases(const char * root) {
    return sp_holders_of_cases(sp_format("%s/src/llama-model.cpp", root), constant_prefix, &class_prefixes);
}

static struct sp_holders read_names(const char * root) {
    return sp_holders_of_names(sp_format("%s/src/llama-arch.cpp", root), constant_prefix);
}

struct sp_strings sp_llama_files_of_others(const char * root, const struct sp_strings * names) {
    struct sp_strings constants = {0}, classes = {0}, files = {0};
    sp_holders_follow(read_names(root), SP_TO_DEFINITIONS, names, &constants);
    sp_holders_follow(read_cases(root), SP_TO_MENTIONS, &constants, &classes);
    add_used(root, &classes);
    struct sp_holders holders = holders_of(root);
    size_t n_files = 0;
    for (const struct sp_holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
        n_files += holder->file != NULL;
        if (holder->file && holder->defines.count && !sp_words_overlap(&holder->defines, &classes)) {
            SP_PUSH(&files, holder->file);
        }
    }
    if (constants.count < names->count || 4 * files.count < 3 * n_files) {
        return (struct sp_strings) {0};
    }
    // These are slow to compile, and are about text or about writing models.
    const struct sp_strings * others =
        SP_STRINGS("llama-chat", "llama-grammar", "llama-model-saver", "llama-quant", "unicode", "unicode-data");
    for (size_t i = 0; i < others->count; i++) {
        SP_PUSH(&files, sp_format("%s/src/%s.cpp", root, others->items[i]));
    }
    return files;
}

bool sp_llama_architectures_of(const char * root, const char * file, struct sp_strings * names) {
    if (!sp_path_under(file, sp_format("%s/src/models", root)) || !sp_ends_with(file, ".cpp")) {
        return false;
    }
    struct sp_strings classes = read_model_file(file).defines, constants = {0};
    add_users(root, &classes);
    sp_holders_follow(read_cases(root), SP_TO_DEFINITIONS, &classes, &constants);
    sp_holders_follow(read_names(root), SP_TO_MENTIONS, &constants, names);
    return constants.count > 0;
}

struct sp_strings sp_llama_architectures_named(const char * root, const char * patch) {
    struct sp_strings classes = {0}, constants = {0}, names = {0};
    sp_words_add(patch, constant_prefix, "", &constants);
    add_classes(patch, "", &classes);
    sp_holders_follow(read_cases(root), SP_TO_DEFINITIONS, &classes, &constants);
    sp_holders_follow(read_names(root), SP_TO_MENTIONS, &constants, &names);
    return names;
}
