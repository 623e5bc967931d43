// Compares the rule book, which speaks for a ggml that has no source, with what a backend's own code does.
#pragma once

#include "dispatch/dispatch.h"

// Call it once before the first range.
bool sp_comparison_is_wanted(void);
// Ends the run. It has a finding only where the two differ.
__attribute__((noreturn)) void sp_compare_with_book(enum sp_backend_id backend, const struct ggml_tensor * node,
                                                    const struct sp_chain * placed);
