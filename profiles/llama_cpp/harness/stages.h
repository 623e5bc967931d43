// The stages of a context's life.
#pragma once

#include "context.h"

// Creates a context, and takes it through one. Returns the status to exit with.
int run_stage(const std::string & stage, const loaded_model & loaded, const server_choices & server);
// In server/start.cpp, which only a check with --args has. With no stage, it only says what the command line means.
__attribute__((weak)) int run_server(const std::string & stage);
