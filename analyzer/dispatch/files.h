// The source of a backend.
#pragma once

#include "base/text.h"

// In the folder and in those directly below it, in order.
struct sp_strings sp_backend_files(const char * folder);
