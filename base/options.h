// Reads a command line by a table of options.
#pragma once

#include "base/text.h"

#include <stdio.h>

struct sp_option_entry {
    const char * name;
    const char *
        value; // empty for a switch, in brackets if optional; lower-case words between bars are all that it may be
    unsigned commands; // bit i: command i takes it
    const char * help;
};

struct sp_grammar {
    const struct sp_option_entry * options; // up to an empty row
    unsigned command;
    const char * advice; // after an unknown option that is like none of them
};

// One operand, or one option with its value.
struct sp_argument {
    const char * option; // NULL for an operand, and empty after an error
    const char * value;  // NULL for a switch, and for an optional value that does not follow an equals sign
};

// Moves `*next` past it. -h reads as --help, which every command has.
struct sp_argument sp_argument_read(struct sp_grammar grammar, const struct sp_strings * words, size_t * next,
                                    struct sp_error * error);
struct sp_strings sp_option_names(struct sp_grammar grammar);
// None if the value is free.
struct sp_strings sp_option_choices(const struct sp_option_entry * option);
// After an empty line, if there are any.
void sp_options_print(struct sp_grammar grammar, FILE * stream);
