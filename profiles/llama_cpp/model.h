// A small model of any architecture, with no weights.
#pragma once

#include <llama.h>

// NULL if llama.cpp cannot load it.
llama_model * make_synthetic_model(const char * arch);
