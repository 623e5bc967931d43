// llama.cpp's projectors are a check of their own, beside the language model's or in its place.
#pragma once

#include "analyzer/plan/request.h"

// Whether the request is about projectors and nothing else.
bool sp_asks_only_of_projectors(const struct sp_request * request);
// The request for that check, in which `arch` names the projectors and `model` their file. `file` may be NULL.
struct sp_request sp_projectors_request(const struct sp_request * request, const char * file);
