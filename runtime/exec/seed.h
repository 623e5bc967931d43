// Inputs that depend only on the graph and the seed, and suit the nodes that read them.
#pragma once

#include "runtime/exec/image.h"

void sp_seed_inputs(const struct sp_image * image);
// For the result of a node that could not run.
void sp_seed_result(const struct sp_image * image, const struct sp_tensor * node);
// Draws a node's ids again unless they are in range, and differ where they must. Returns the operand that it changed,
// or NULL. Ids `collide` if some row is written twice all the same, so that the result is not defined.
const struct sp_tensor * sp_seed_ids(const struct sp_image * image, const struct sp_tensor * node, bool * collide);
