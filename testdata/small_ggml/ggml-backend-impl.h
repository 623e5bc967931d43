#pragma once

#include <ggml-backend.h>

struct ggml_backend {
    bool (*supports)(const struct ggml_tensor * node);
    void (*compute)(struct ggml_tensor * node);
};
