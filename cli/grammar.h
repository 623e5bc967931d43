// The commands and their options, as one table for the parser, the help and the shells' completions.
#pragma once

#include "base/text.h"

enum sp_command_name {
    SP_COMMAND_CHECK,
    SP_COMMAND_LINT,
    SP_COMMAND_MERGE,
    SP_COMMAND_REPRO,
    SP_COMMAND_RUN,
    SP_COMMAND_EXEC,
    SP_COMMAND_INIT,
    SP_COMMAND_EXPLAIN,
    SP_COMMAND_COMPLETION,
    SP_COMMAND_DEMO,
    SP_N_COMMANDS
};

struct sp_command_entry {
    const char *name, *operands, *summary;
    const char * examples; // lines
};

struct sp_option_entry {
    const char * name;
    const char *
        value; // empty for a switch, in brackets if optional; lower-case words between bars are all that it may be
    unsigned commands; // bit i: command i takes it
    const char * help;
};

extern const struct sp_command_entry sp_commands[SP_N_COMMANDS];
extern const struct sp_option_entry sp_option_entries[]; // up to an empty row

// NULL if the command has none of that name.
const struct sp_option_entry * sp_option_find(enum sp_command_name command, const char * name);
struct sp_strings sp_option_names(enum sp_command_name command);
// None if the value is free.
struct sp_strings sp_option_choices(const struct sp_option_entry * option);
struct sp_strings sp_command_names(void);
