#include "profiles/llama_cpp/architectures.h"

#include "analyzer/source/lines.h"
#include "base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <stdint.h>
#include <string.h>

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
static const char constant_prefix[] = "LLM_ARCH_";

// A model's class, a base that several share, or a file that defines some.
struct holder {
    struct sp_strings defines, mentions;
    const char * file; // NULL for a class
};

struct holders SP_LIST(struct holder);

// Those that start with `prefix` and are followed by `next`.
static void add_words(const char * text, const char * prefix, const char * next, struct sp_strings * words) {
    for (const char * at = strstr(text, prefix); at; at = strstr(at + 1, prefix)) {
        size_t length = strspn(at, letters);
        if ((at == text || !strchr(letters, at[-1])) && sp_starts_with(at + length, next)) {
            sp_strings_add_once(words, sp_format("%.*s", (int) length, at));
        }
    }
}

static void add_classes(const char * text, const char * next, struct sp_strings * classes) {
    add_words(text, "llama_model_", next, classes);
    add_words(text, "llm_build_", next, classes);
}

static bool overlap(const struct sp_strings * a, const struct sp_strings * b) {
    bool found = false;
    for (size_t i = 0; !found && i < a->count; i++) {
        found = sp_strings_contain(b, a->items[i]);
    }
    return found;
}

static struct holder read_model_file(const char * file) {
    struct holder holder = {.file = file};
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

static struct holders read_holders(const char * root) {
    struct holders holders = {0};
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/models/models.h", root));
    for (size_t i = 0; i < lines->count; i++) {
        if (sp_starts_with(lines->items[i], "struct ")) {
            SP_PUSH(&holders, (struct holder) {0});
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

static struct holders holders_of(const char * root) {
    static struct holders holders; // a check is about one tree
    holders = holders.count ? holders : read_holders(root);
    return holders;
}

static void add_users(const char * root, struct sp_strings * classes) {
    struct holders holders = holders_of(root);
    for (size_t before = 0; before < classes->count;) {
        before = classes->count;
        for (const struct holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
            for (size_t i = 0; i < holder->defines.count && overlap(&holder->mentions, classes); i++) {
                sp_strings_add_once(classes, holder->defines.items[i]);
            }
        }
    }
}

static void add_used(const char * root, struct sp_strings * classes) {
    struct holders holders = holders_of(root);
    for (size_t before = 0; before < classes->count;) {
        before = classes->count;
        for (const struct holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
            for (size_t i = 0; i < holder->mentions.count && overlap(&holder->defines, classes); i++) {
                sp_strings_add_once(classes, holder->mentions.items[i]);
            }
        }
    }
}

// Each holder defines the cases of a switch in llama-model.cpp, and mentions the classes that are made under them.
static struct holders read_cases(const char * root) {
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/llama-model.cpp", root));
    struct holders cases = {0};
    bool follows_case = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char * line = lines->items[i];
        bool is_case = strstr(line, "case LLM_ARCH_");
        if (!cases.count || (is_case && !follows_case)) {
            SP_PUSH(&cases, (struct holder) {0});
        }
        follows_case = is_case;
        add_words(is_case ? line : "", constant_prefix, "", &cases.items[cases.count - 1].defines);
        add_classes(strstr(line, "new ") || strstr(line, "make_unique") ? line : "", "",
                    &cases.items[cases.count - 1].mentions);
    }
    return cases;
}

// Each defines a constant, and mentions its name: the rows `{ LLM_ARCH_X, "x" }` of llama-arch.cpp.
static struct holders read_names(const char * root) {
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/llama-arch.cpp", root));
    struct holders rows = {0};
    for (size_t i = 0; i < lines->count; i++) {
        struct holder row = {0};
        const char * quote = strchr(lines->items[i], '"');
        add_words(quote ? lines->items[i] : "", constant_prefix, ",", &row.defines);
        if (quote && row.defines.count) {
            SP_PUSH(&row.mentions, sp_format("%.*s", (int) strcspn(quote + 1, "\""), quote + 1));
            SP_PUSH(&rows, row);
        }
    }
    return rows;
}

enum direction { TO_MENTIONS, TO_DEFINITIONS };

static void follow(struct holders holders, enum direction direction, const struct sp_strings * from,
                   struct sp_strings * to) {
    for (const struct holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
        const struct sp_strings *near = direction == TO_MENTIONS ? &holder->defines : &holder->mentions,
                                *far = direction == TO_MENTIONS ? &holder->mentions : &holder->defines;
        for (size_t i = 0; i < far->count && overlap(near, from); i++) {
            sp_strings_add_once(to, far->items[i]);
        }
    }
}

struct sp_strings sp_llama_files_of_others(const char * root, const struct sp_strings * names) {
    struct sp_strings constants = {0}, classes = {0}, files = {0};
    follow(read_names(root), TO_DEFINITIONS, names, &constants);
    follow(read_cases(root), TO_MENTIONS, &constants, &classes);
    add_used(root, &classes);
    struct holders holders = holders_of(root);
    size_t n_files = 0;
    for (const struct holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
        n_files += holder->file != NULL;
        if (holder->file && holder->defines.count && !overlap(&holder->defines, &classes)) {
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
    follow(read_cases(root), TO_DEFINITIONS, &classes, &constants);
    follow(read_names(root), TO_MENTIONS, &constants, names);
    return constants.count > 0;
}

struct sp_strings sp_llama_architectures_named(const char * root, const char * patch) {
    struct sp_strings classes = {0}, constants = {0}, names = {0};
    add_words(patch, constant_prefix, "", &constants);
    add_classes(patch, "", &classes);
    follow(read_cases(root), TO_DEFINITIONS, &classes, &constants);
    follow(read_names(root), TO_MENTIONS, &constants, &names);
    return names;
}
