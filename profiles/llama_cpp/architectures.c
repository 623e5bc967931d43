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
    struct holder holder = {0};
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

static void add_users(const char * root, struct sp_strings * classes) {
    static struct holders holders; // a check is about one tree
    holders = holders.count ? holders : read_holders(root);
    for (size_t before = 0; before < classes->count;) {
        before = classes->count;
        for (const struct holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
            for (size_t i = 0; i < holder->defines.count && overlap(&holder->mentions, classes); i++) {
                sp_strings_add_once(classes, holder->defines.items[i]);
            }
        }
    }
}

// The cases of a switch in llama-model.cpp under which one of the classes is made.
static void add_constants(const char * root, const struct sp_strings * classes, struct sp_strings * constants) {
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/llama-model.cpp", root));
    struct sp_strings cases = {0};
    bool follows_case = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char * line = lines->items[i];
        struct sp_strings made = {0};
        bool is_case = strstr(line, "case LLM_ARCH_");
        cases.count = is_case && !follows_case ? 0 : cases.count;
        follows_case = is_case;
        add_words(is_case ? line : "", constant_prefix, "", &cases);
        add_classes(strstr(line, "new ") || strstr(line, "make_unique") ? line : "", "", &made);
        for (size_t j = 0; j < cases.count && overlap(&made, classes); j++) {
            sp_strings_add_once(constants, cases.items[j]);
        }
    }
}

// From the rows `{ LLM_ARCH_X, "x" }` of llama-arch.cpp.
static void add_names(const char * root, const struct sp_strings * constants, struct sp_strings * names) {
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/src/llama-arch.cpp", root));
    for (size_t i = 0; i < lines->count; i++) {
        struct sp_strings own = {0};
        const char * quote = strchr(lines->items[i], '"');
        add_words(quote ? lines->items[i] : "", constant_prefix, ",", &own);
        if (quote && overlap(&own, constants)) {
            sp_strings_add_once(names, sp_format("%.*s", (int) strcspn(quote + 1, "\""), quote + 1));
        }
    }
}

bool sp_llama_architectures_of(const char * root, const char * file, struct sp_strings * names) {
    if (!sp_path_under(file, sp_format("%s/src/models", root)) || !sp_ends_with(file, ".cpp")) {
        return false;
    }
    struct sp_strings classes = read_model_file(file).defines, constants = {0};
    add_users(root, &classes);
    add_constants(root, &classes, &constants);
    add_names(root, &constants, names);
    return constants.count > 0;
}

struct sp_strings sp_llama_architectures_named(const char * root, const char * patch) {
    struct sp_strings classes = {0}, constants = {0}, names = {0};
    add_words(patch, constant_prefix, "", &constants);
    add_classes(patch, "", &classes);
    add_constants(root, &classes, &constants);
    add_names(root, &constants, &names);
    return names;
}
