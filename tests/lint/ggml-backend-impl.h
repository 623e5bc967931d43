#pragma once

#include <ggml-backend.h>

struct ggml_backend_buffer {
    ggml_backend_buffer_type_t buft;
};

struct ggml_backend_buffer_type {
    struct {
        const char * (*get_name)(ggml_backend_buffer_type_t);
    } iface;
    void * context;
};

struct ggml_backend_device {
    struct {
        const char * (*get_name)(ggml_backend_dev_t);
        const char * (*get_description)(ggml_backend_dev_t);
        void (*get_memory)(ggml_backend_dev_t, size_t *, size_t *);
        enum ggml_backend_dev_type (*get_type)(ggml_backend_dev_t);
        ggml_backend_buffer_type_t (*get_buffer_type)(ggml_backend_dev_t);
    } iface;
    ggml_backend_reg_t reg;
    void * context;
};

struct ggml_backend {
    ggml_backend_dev_t device;
};
