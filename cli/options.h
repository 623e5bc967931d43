// The command line of `shapeproof check`.
#pragma once

#include "analyzer/plan/plan.h"

struct sp_options {
    struct sp_request request;
    bool json, help;
};

// `words` follow the command's name. Reads them all even after an error, so that the error comes in the right format.
bool sp_options_parse(const struct sp_strings * words, struct sp_options * options, struct sp_error * error);
