// What a builder may lose: a weight, or the selection of the outputs.
#pragma once

#include "model.h"

// The context's first graph must read the weights of every layer.
void expect_weights_of(const loaded_model & loaded);
