// Work that may abort, tried out in a process of its own.
#pragma once

#include <functional>
#include <string>

// Returns the first complaint, or "" if it succeeds.
std::string attempt(const std::function<void()> & work);
// For the work of an attempt.
std::string first_complaint();
