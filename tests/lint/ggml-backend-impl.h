#pragma once

#include <ggml-backend.h>

struct ggml_backend_buffer {
    ggml_backend_buffer_type_t buft;
};

struct ggml_backend_device {
    void * context;
};

struct ggml_backend {
    ggml_backend_dev_t device;
};
