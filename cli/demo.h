// `shapeproof demo`: checks the example in demo/ as it is, and then mended.
#pragma once

#include "base/text.h"

// False unless the first check fails and the second is a proof.
bool sp_demo(struct sp_error * error);
