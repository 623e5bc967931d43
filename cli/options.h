// The command line of `shapeproof check`, `run` and `exec`.
#pragma once

#include "analyzer/plan/check.h"

enum sp_command_name { SP_COMMAND_CHECK, SP_COMMAND_RUN, SP_COMMAND_EXEC };

struct sp_options {
    struct sp_request request;
    bool json, help, keep_going;
    const char * ggml; // may be NULL
    struct sp_strings program, for_executor;
};

// `words` follow the command's name. Reads them all even after an error, so that the error comes in the right format.
bool sp_options_parse(enum sp_command_name command, const struct sp_strings * words, struct sp_options * options,
                      struct sp_error * error);
