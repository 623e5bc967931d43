#include "cli/help.h"

#include <string.h>

static const char statuses[] = "Exit status: 0 proved or passed, 1 failed, 2 error, 3 unknown.\n";

void sp_help_print(FILE * stream) {
    fputs("usage: shapeproof COMMAND [OPTIONS]\n\nChecks the shapes and strides of the graphs that a ggml program "
          "builds.\n\n",
          stream);
    for (size_t i = 0; i < SP_N_COMMANDS; i++) {
        fprintf(stream, "  %-12s%s\n", sp_commands[i].name, sp_commands[i].summary);
    }
    fputs("\nExamples:\n\n  shapeproof demo\n", stream);
    for (size_t i = 0; i <= SP_COMMAND_RUN; i++) {
        const char * example = sp_commands[i].examples;
        fprintf(stream, "  %.*s\n", (int) strcspn(example, "\n"), example);
    }
    fprintf(stream,
            "\n`shapeproof COMMAND --help` lists the options, and `shapeproof --version` gives the release.\n%s",
            statuses);
}

void sp_help_print_command(enum sp_command_name command, FILE * stream) {
    const struct sp_command_entry * entry = &sp_commands[command];
    fprintf(stream, "usage: shapeproof %s %s\n\n%s.\n", entry->name, entry->operands, entry->summary);
    sp_options_print(sp_grammar_of(command), stream);
    fputs("\nExamples:\n\n", stream);
    for (const char * example = entry->examples; *example; example = strchr(example, '\n') + 1) {
        fprintf(stream, "  %.*s\n", (int) strcspn(example, "\n"), example);
    }
    if (command <= SP_COMMAND_EXEC && command != SP_COMMAND_REPRO && command != SP_COMMAND_SHAPES) {
        fprintf(stream, "\n%s%s", statuses,
                command == SP_COMMAND_RUN ? "If it saw graphs and no violation, it exits as the program does.\n" : "");
    }
}
