#include "cli/explain.h"

#include "analyzer/lint/rules.h"

#include <stdio.h>
#include <string.h>

static void print_rule(const struct sp_rule_entry * rule) {
    printf("%s: %s\n\n  effect   %s\n  example  %s\n", rule->id, rule->reason, sp_effect_name(rule->effect),
           rule->example);
    if (*rule->options) {
        printf("  with     %s\n", rule->options);
    }
    printf("  fix      %s\n\nF32(ne0, ...) and its kin stand for a new tensor of that type.\n", rule->fix);
}

static void print_reference(void) {
    puts("# Rules\n\n<!-- Written by `./dev run explain --markdown` from rules/rules.def, rules/history.c and "
         "analyzer/lint/rules.c. -->\n\n"
         "`shapeproof explain RULE` prints one entry. In the examples, `F32(ne0, ...)` and its kin stand for a new "
         "tensor of\n"
         "that type. Unless another [effect](rule-book.md#effects) is given, ggml aborts.");
    for (size_t i = 0; sp_any_rule_at(i); i++) {
        const struct sp_rule_entry * rule = sp_any_rule_at(i);
        printf("\n## %s\n\n%s%s\n\n    %s%s%s\n\n%s\n", rule->id, rule->reason,
               rule->effect == SP_EFFECT_ABORTS ? "" : sp_format(" Effect: %s.", sp_effect_name(rule->effect)),
               rule->example, *rule->options ? "    // " : "", rule->options, rule->fix);
    }
    puts("\n## Rules that changed\n\n| Until | First ggml release after it | llama.cpp pull request | What held "
         "|\n|---|---|---|---|");
    for (const struct sp_change_record * change = sp_changes; change < sp_changes + SP_N_CHANGES; change++) {
        printf("| %s | %s | %ld | %s |\n", change->date,
               sp_equal(change->version, "0.0.0") ? "any with a version" : change->version, change->pull_request,
               change->before);
    }
}

bool sp_explain(const struct sp_strings * words, struct sp_error * error) {
    if (words->count > 1) {
        return sp_fail(error, "explain takes one rule");
    }
    if (words->count && sp_equal(words->items[0], "--markdown")) {
        print_reference();
        return true;
    }
    // A report puts the id in brackets, and people paste them along.
    const char * word = words->count ? words->items[0] + strspn(words->items[0], "[") : "";
    const char * id = sp_format("%.*s", (int) strcspn(word, "]"), word);
    struct sp_strings similar = {0};
    for (size_t i = 0; sp_any_rule_at(i); i++) {
        const struct sp_rule_entry * rule = sp_any_rule_at(i);
        if (!words->count) {
            printf("%-25s %.*s\n", rule->id,
                   (int) (strstr(rule->reason, ". ") ? strstr(rule->reason, ". ") + 1 - rule->reason : INT32_MAX),
                   rule->reason);
        } else if (strcasecmp(rule->id, id) == 0) {
            print_rule(rule);
            return true;
        } else if (strcasestr(rule->id, id)) {
            SP_PUSH(&similar, rule->id);
        }
    }
    return !words->count || sp_fail(error, "there is no rule '%s'; %s", id,
                                    similar.count ? sp_format("try %s", sp_strings_join(&similar, ", "))
                                                  : "`shapeproof explain` lists them");
}
