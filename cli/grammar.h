// The commands and their options, as one table for the parser, the help and the shells' completions.
#pragma once

#include "base/options.h"

enum sp_command_name {
    SP_COMMAND_CHECK,
    SP_COMMAND_LINT,
    SP_COMMAND_MERGE,
    SP_COMMAND_SHAPES,
    SP_COMMAND_REPRO,
    SP_COMMAND_RUN,
    SP_COMMAND_EXEC,
    SP_COMMAND_INIT,
    SP_COMMAND_EXPLAIN,
    SP_COMMAND_CACHE,
    SP_COMMAND_COMPLETION,
    SP_COMMAND_DEMO,
    SP_N_COMMANDS
};

struct sp_command_entry {
    const char *name, *operands, *summary;
    const char * examples; // lines
};

extern const struct sp_command_entry sp_commands[SP_N_COMMANDS];
extern const struct sp_option_entry sp_option_entries[]; // up to an empty row

struct sp_strings sp_command_names(void);
struct sp_grammar sp_grammar_of(enum sp_command_name command);
