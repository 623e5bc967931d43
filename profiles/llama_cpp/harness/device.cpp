#include "device.h"

#include "../../shared/cpu.h"

#include <ggml-backend-impl.h>
#include <ggml-cpu.h>
#include <llama.h>
#include <shapeproof.h>

#include <cstring>

namespace {

void * shared_space;          // of all buffers: nothing is computed, so they may overlap
ggml_backend_t other_backend; // where a fused operation goes if the device does not take it
bool may_fuse;

} // namespace

extern "C" ggml_backend_buffer_t sp_llama_make_buffer(ggml_backend_buffer_type_t type, size_t size) {
    ggml_backend_buffer_t buffer = ggml_backend_cpu_buffer_from_ptr(shared_space, size);
    buffer->buft = type;
    return buffer;
}

extern "C" void sp_llama_skip_data() {}

extern "C" void sp_llama_upload(ggml_tensor * tensor, const void * data, size_t offset, size_t size) {
    GGML_ASSERT((!size || offset + size <= ggml_nbytes(tensor)) && "tensor write out of bounds");
    if (tensor->flags & GGML_TENSOR_FLAG_INPUT && size) {
        GGML_ASSERT(tensor->buffer && "an input that is in no graph has no buffer to write to");
        std::memmove(static_cast<char *>(tensor->data) + offset, data, size);
    }
}

extern "C" bool sp_llama_skip_weights() {
    return true;
}

extern "C" ggml_status sp_llama_skip_computing() {
    return GGML_STATUS_SUCCESS;
}

extern "C" ggml_backend_t sp_llama_answer_probe(ggml_backend_t assigned, ggml_backend_sched_t /*scheduler*/,
                                                const ggml_tensor * node) {
    return may_fuse && sp_backend_takes(node) ? assigned : other_backend;
}

float * untouched_memory() {
    return static_cast<float *>(shared_space);
}

void open_device(bool fuses) {
    shared_space = reserve_space(4);
    register_cpu();
    llama_backend_init();
    may_fuse = fuses;
    other_backend = ggml_backend_cpu_init();
    other_backend->device = new ggml_backend_device(*other_backend->device);
}
