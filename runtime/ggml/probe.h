// Whether the program's ggml agrees with the ggml.h that this library was compiled against.
#pragma once

#include <stdbool.h>

// Makes a few tensors, and looks for each field that the checks read. The length of a name may differ.
bool sp_ggml_structs_are_known(void);
