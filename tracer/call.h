// Calls that leave instrumented code.
#pragma once

void sp_call_init(void);
// A contract accounts for the next call of this function.
void sp_call_vouch(const void * function);
