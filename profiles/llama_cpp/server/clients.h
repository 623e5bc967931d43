// The requests that the server gets, through its own handlers and with no socket.
#pragma once

#include <llama.h>

#include <string>

struct served {
    const llama_context * context;
    bool is_unified, shifts, drafts;
    std::string unchecked; // a part of the command line that leaves the answer undecided; may be empty
};

// The run ends when the last request is answered.
void expect_clients(const served & server);
