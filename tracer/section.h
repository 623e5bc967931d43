// Included ahead of each file of the tracer. It gathers the tracer's variables, so that a stray write to one is seen.
#pragma once

#pragma clang section bss = "sp_tracer_bss"
