// The server in one thread. Its other threads never start, and where it would wait, the harness goes on.
#pragma once

#include <functional>

// Called whenever the server's loop has nothing to do.
void when_idle(void (*action)());
// Leaves `work` for good where it first waits, as a request's handler does for its result.
void run_until_waiting(const std::function<void()> & work);
