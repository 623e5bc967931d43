// Between llama-server's command line and the profile's parameters.
#pragma once

#include "analyzer/plan/profile.h"

bool sp_llama_read_command(const char * text, struct sp_invocation * invocation, struct sp_error * error);
const char * sp_llama_write_command(const struct sp_bindings * point, struct sp_model_source model);
