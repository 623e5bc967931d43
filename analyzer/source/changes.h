// Which of the changes in rules/history.h a ggml's source has.
#pragma once

#include "base/text.h"

// By their names.
struct sp_source_changes {
    struct sp_strings present;   // with those that are uncertain
    struct sp_strings uncertain; // the code is like neither side's
};

// `folder` is that of ggml.c.
struct sp_source_changes sp_source_changes_find(const char * folder);
