// Reads the arguments of a call of ggml for its contract.
#pragma once

#include "rules/contracts/contract.h"
#include "runtime/ggml/adapter.h"

// `arguments` has one word for each letter of the signature: an integer, an address, or a float's bits. Bits beyond
// the argument's own width are ignored.
// Fills all of `call` but its check and its memory pool.
void sp_read_call(struct sp_call * call, const struct sp_contract * contract, bool in_place, const int64_t * arguments,
                  struct sp_neighbourhood operands[SP_MAX_SOURCES]);
// Fills in the pool, as ggml reports it.
void sp_read_pool(struct sp_call * call, struct ggml_context * context);
