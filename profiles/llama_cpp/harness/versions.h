// What differs between llama.cpp's versions.
#pragma once

#include "../../shared/if_present.h"

#include <llama.h>

#include <type_traits>

// Until July 2025 ggml had none, and shapeproof's own then does nothing.
using abort_callback = void (*)(const char * message);
extern "C" abort_callback ggml_set_abort_callback(abort_callback callback); // NOLINT(readability-redundant-declaration)
