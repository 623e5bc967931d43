// The memory in which sp_dispatch_node puts its tensors.
#pragma once

#include <ggml-backend.h>

void sp_memory_open(ggml_backend_t backend, bool reads_addresses);
ggml_backend_buffer_t sp_memory_buffer(void);
