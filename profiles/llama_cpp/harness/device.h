// The CPU device, with buffers that take no memory and a scheduler whose answer to a probe is a parameter.
#pragma once

// `fuses` says whether the device takes the fused operations that llama.cpp probes for.
void open_device(bool fuses);
// Zeros, as many as anyone reads.
float * untouched_memory();
