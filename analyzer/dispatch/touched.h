// Which operations an edit to a backend can affect, as far as names tell. It only chooses what --changed checks first.
#pragma once

#include "analyzer/source/edits.h"

struct sp_touched {
    struct sp_strings files;      // of the backend, that have changed
    struct sp_strings operations; // as ggml names them; a name that is no operation does no harm
    bool is_shared;               // it reaches code that no one operation leads to
};

// Adds to `touched`. `folder` is the backend's.
void sp_touched_add(const struct sp_edits * edits, const char * folder, struct sp_touched * touched,
                    struct sp_error * error);
