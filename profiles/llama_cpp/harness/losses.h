// What a builder may lose: a weight, the selection of the outputs, or an input.
#pragma once

#include "model.h"

// The context's first graph must read the weights of every layer.
void expect_weights_of(const loaded_model & loaded);
// From then on, has_idle_input says whether the last graph has an input that none of its nodes reads.
void look_at_inputs();
bool has_idle_input();
