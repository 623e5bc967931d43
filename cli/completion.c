// The tables hold no quote, so their text goes into the scripts as it is.
#include "cli/completion.h"

#include "analyzer/lint/rules.h"
#include "cli/grammar.h"

#include <stdio.h>

#define SHELLS SP_STRINGS("bash", "zsh", "fish")

static const char * joined(struct sp_strings words) {
    return words.count ? sp_strings_join(&words, " ") : "";
}

// Empty where they are files.
static const char * operands_of(enum sp_command_name command) {
    struct sp_strings rules = {0};
    for (size_t i = 0; command == SP_COMMAND_EXPLAIN && sp_any_rule_at(i); i++) {
        SP_PUSH(&rules, sp_any_rule_at(i)->id);
    }
    return joined(command == SP_COMMAND_COMPLETION ? *SHELLS
                  : command == SP_COMMAND_CACHE    ? *SP_STRINGS("clear")
                                                   : rules);
}

static void print_bash(void) {
    printf("_shapeproof() {\n    local words= current=${COMP_WORDS[COMP_CWORD]}\n"
           "    case \"$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $current\" in\n    '1 '*) words='%s "
           "--help --version' ;;\n",
           joined(sp_command_names()));
    for (enum sp_command_name command = 0; command < SP_N_COMMANDS; command++) {
        const char * name = sp_commands[command].name;
        for (const struct sp_option_entry * option = sp_option_entries; option->name; option++) {
            if (option->commands >> command & 1 && sp_option_choices(option).count) {
                printf("    *' %s %s '*) words='%s' ;;\n", name, option->name, joined(sp_option_choices(option)));
            }
        }
        printf("    *' %s '*' -'*) words='%s' ;;\n", name, joined(sp_option_names(sp_grammar_of(command))));
        if (*operands_of(command)) {
            printf("    '2 %s '*) words='%s' ;;\n", name, operands_of(command));
        }
    }
    puts("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n}\ncomplete -o default -F _shapeproof "
         "shapeproof");
}

static const char * for_fish(const char * text) {
    char * escaped = sp_format("%s", "");
    for (; *text; text++) {
        sp_append(&escaped, "%s%c", *text == '\'' || *text == '\\' ? "\\" : "", *text);
    }
    return escaped;
}

static void print_fish(void) {
    for (enum sp_command_name command = 0; command < SP_N_COMMANDS; command++) {
        const char * start =
            sp_format("complete -c shapeproof -n '__fish_seen_subcommand_from %s'", sp_commands[command].name);
        printf("complete -c shapeproof -n __fish_use_subcommand -f -a %s -d '%s'\n", sp_commands[command].name,
               for_fish(sp_commands[command].summary));
        if (*operands_of(command)) {
            printf("%s -f -a '%s'\n", start, operands_of(command));
        }
        for (const struct sp_option_entry * option = sp_option_entries; option->name; option++) {
            bool is_long = option->name[1] == '-';
            const char * choices = joined(sp_option_choices(option));
            if (option->commands >> command & 1) {
                printf("%s -%c %s%s -d '%s'\n", start, is_long ? 'l' : 's', option->name + 1 + is_long,
                       *choices                                  ? sp_format(" -x -a '%s'", choices)
                       : *option->value && *option->value != '[' ? " -r"
                                                                 : "",
                       for_fish(option->help));
            }
        }
    }
}

bool sp_completion(const struct sp_strings * words, struct sp_error * error) {
    if (words->count != 1 || !sp_strings_contain(SHELLS, words->items[0])) {
        return sp_fail(error, "completion takes one of %s", sp_strings_join(SHELLS, ", "));
    }
    if (sp_equal(words->items[0], "zsh")) {
        puts("(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\nautoload -Uz bashcompinit && "
             "bashcompinit");
    }
    (sp_equal(words->items[0], "fish") ? print_fish : print_bash)();
    return true;
}
