// The architectures that the tree knows.
#pragma once

#include <vector>

std::vector<const char *> architecture_names();
