// A small model of any architecture, with no weights.
#pragma once

#include <llama.h>

// NULL if llama.cpp cannot load it. Unless it `allocates`, neither it nor its contexts hold memory for tensors.
llama_model * make_synthetic_model(const char * arch, bool allocates);
