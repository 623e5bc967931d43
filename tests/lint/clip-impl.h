#pragma once

#include <map>
#include <string>

extern const std::map<int, std::string> PROJECTOR_TYPE_NAMES;
