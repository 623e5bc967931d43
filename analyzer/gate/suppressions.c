#include "analyzer/gate/suppressions.h"

#include "analyzer/source/lines.h"
#include "analyzer/source/tokens.h"
#include "base/file.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

static const char * skip(const char * text, const char * word) {
    text = text ? text + strspn(text, blanks) : NULL;
    return text && strncasecmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

static bool starts_line(const char * file, struct sp_token comment) {
    return strspn(sp_line_at(file, comment.line), blanks) + 1 >= (size_t) comment.column;
}

// The comment's own line if that has code, else the next that has any.
static int target_of(const char * file, const struct sp_tokens * code, struct sp_token comment) {
    for (size_t i = 0; starts_line(file, comment) && i < code->count; i++) {
        if (code->items[i].line >= comment.line) {
            return code->items[i].line;
        }
    }
    return comment.line;
}

// False if it is meant as a suppression, and is none.
static bool read_comment(struct sp_suppressions * suppressions, const char * file, const struct sp_tokens * code,
                         struct sp_token comment) {
    const char * order = skip(skip(skip(comment.text + strspn(comment.text, "/*!"), "shapeproof"), ":"), "ignore");
    const char *rules = skip(order, "["), *end = rules ? strchr(rules, ']') : NULL;
    if (!end) {
        return !order;
    }
    const char * reason = end + 1 + strspn(end + 1, " \t:-");
    size_t length = strlen(reason) - (sp_starts_with(comment.text, "/*") && sp_ends_with(reason, "*/") ? 2 : 0);
    while (length && strchr(blanks, reason[length - 1])) {
        length--;
    }
    size_t count = suppressions->all.count;
    char *state = NULL, *list = sp_format("%.*s", (int) (end - rules), rules);
    for (const char * rule = strtok_r(list, ", \t", &state); rule; rule = strtok_r(NULL, ", \t", &state)) {
        SP_PUSH(&suppressions->all,
                (struct sp_suppression) {rule,
                                         sp_format("%.*s", (int) length, reason),
                                         {.file = file, .line = comment.line, .column = comment.column},
                                         target_of(file, code, comment),
                                         false});
    }
    return length && suppressions->all.count > count;
}

bool sp_suppressions_read(struct sp_suppressions * suppressions, const char * file, const char * root,
                          struct sp_error * error) {
    if (sp_strings_contain(&suppressions->files, file)) {
        return true;
    }
    SP_PUSH(&suppressions->files, file);
    char * text = sp_file_read(file, NULL);
    bool is_valid = true;
    if (text && strcasestr(text, "shapeproof") && strcasestr(text, "ignore")) {
        struct sp_tokens comments = sp_comments_of(text, strlen(text)), code = sp_tokens_of(text, strlen(text));
        for (size_t i = 0; is_valid && i < comments.count; i++) {
            is_valid =
                read_comment(suppressions, file, &code, comments.items[i]) ||
                sp_fail(error,
                        "%s:%d: a suppression needs a rule and a reason: shapeproof: ignore[RULE] why this is safe",
                        sp_path_shorten(file, root), comments.items[i].line);
        }
        sp_tokens_free(&comments);
        sp_tokens_free(&code);
    }
    free(text);
    return is_valid;
}

struct sp_suppression * sp_suppressions_find(const struct sp_suppressions * suppressions, const char * rule,
                                             const struct sp_places * trace) {
    for (size_t i = 0; i < trace->count * suppressions->all.count; i++) {
        struct sp_suppression * suppression = &suppressions->all.items[i % suppressions->all.count];
        struct sp_place place = trace->items[i / suppressions->all.count];
        if (suppression->target == place.line && strcasecmp(suppression->rule, rule) == 0 &&
            sp_equal(suppression->place.file, place.file)) {
            return suppression;
        }
    }
    return NULL;
}

const char * sp_suppressions_use(struct sp_suppressions * suppressions, const struct sp_finding * finding) {
    struct sp_place place = finding->place;
    struct sp_suppression * suppression = sp_suppressions_find(
        suppressions, finding->rule, finding->trace.count ? &finding->trace : &(struct sp_places) {&place, 1, 1});
    if (suppression) {
        suppression->is_used = true;
    }
    return suppression ? suppression->reason : NULL;
}
