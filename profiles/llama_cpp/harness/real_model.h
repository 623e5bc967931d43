// Copies the header of a user's GGUF file, or of all its parts, without reading any tensor.
#pragma once

#include <string>

// The work of an attempt: it throws or aborts if a header is damaged.
void copy_header(const std::string & from, const std::string & to);
