#pragma once

#include <string>

// The path of a small model of the architecture that the parameters choose. Its weights are zeros.
std::string write_model();
