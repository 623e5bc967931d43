#include "profiles/holders.h"

#include "analyzer/source/lines.h"

#include <string.h>

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

void sp_words_add(const char * text, const char * prefix, const char * next, struct sp_strings * words) {
    for (const char * at = strstr(text, prefix); at; at = strstr(at + 1, prefix)) {
        size_t length = strspn(at, letters);
        if ((at == text || !strchr(letters, at[-1])) && sp_starts_with(at + length, next)) {
            sp_strings_add_once(words, sp_format("%.*s", (int) length, at));
        }
    }
}

bool sp_words_overlap(const struct sp_strings * a, const struct sp_strings * b) {
    bool found = false;
    for (size_t i = 0; !found && i < a->count; i++) {
        found = sp_strings_contain(b, a->items[i]);
    }
    return found;
}

struct sp_holders sp_holders_of_cases(const char * file, const char * prefix,
                                      const struct sp_strings * class_prefixes) {
    const struct sp_strings * lines = sp_lines_of(file);
    const char * label = sp_format("case %s", prefix);
    struct sp_holders cases = {0};
    bool follows_case = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char * line = lines->items[i];
        bool is_case = strstr(line, label), makes = strstr(line, "new ") || strstr(line, "make_unique");
        if (!cases.count || (is_case && !follows_case)) {
            SP_PUSH(&cases, (struct sp_holder) {0});
        }
        follows_case = is_case;
        sp_words_add(is_case ? line : "", prefix, "", &cases.items[cases.count - 1].defines);
        for (size_t j = 0; makes && j < class_prefixes->count; j++) {
            sp_words_add(line, class_prefixes->items[j], "", &cases.items[cases.count - 1].mentions);
        }
    }
    return cases;
}

struct sp_holders sp_holders_of_names(const char * file, const char * prefix) {
    const struct sp_strings * lines = sp_lines_of(file);
    struct sp_holders rows = {0};
    for (size_t i = 0; i < lines->count; i++) {
        struct sp_holder row = {0};
        const char * quote = strchr(lines->items[i], '"');
        sp_words_add(quote ? lines->items[i] : "", prefix, ",", &row.defines);
        if (quote && row.defines.count) {
            SP_PUSH(&row.mentions, sp_format("%.*s", (int) strcspn(quote + 1, "\""), quote + 1));
            SP_PUSH(&rows, row);
        }
    }
    return rows;
}

void sp_holders_follow(struct sp_holders holders, enum sp_direction direction, const struct sp_strings * from,
                       struct sp_strings * to) {
    for (const struct sp_holder * holder = holders.items; holder < holders.items + holders.count; holder++) {
        const struct sp_strings *near = direction == SP_TO_MENTIONS ? &holder->defines : &holder->mentions,
                                *far = direction == SP_TO_MENTIONS ? &holder->mentions : &holder->defines;
        for (size_t i = 0; i < far->count && sp_words_overlap(near, from); i++) {
            sp_strings_add_once(to, far->items[i]);
        }
    }
}
