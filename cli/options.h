// Reads a command's words by the grammar.
#pragma once

#include "analyzer/plan/check.h"
#include "analyzer/plan/shapes.h"
#include "cli/grammar.h"

struct sp_options {
    struct sp_request request;
    struct sp_shapes_options shapes;
    bool help, keep_going;
    const char * format;
    const char *ggml, *finding, *output; // each may be NULL
    struct sp_strings program, for_executor;
    struct sp_strings for_check; // the words that are not repro's own, as a shell reads them
};

// `words` follow the command's name. Reads them all even after an error, so that the error comes in the right format.
bool sp_options_parse(enum sp_command_name command, const struct sp_strings * words, struct sp_options * options,
                      struct sp_error * error);
