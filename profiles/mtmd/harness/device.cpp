#include "device.h"

#include "../../shared/cpu.h"

#include <ggml-backend-impl.h>
#include <ggml-cpu.h>
#include <shapeproof.h>

#include <cstdlib>
#include <cstring>
#include <istream>
#include <thread>

namespace {

void * shared_space; // of all weights, which may overlap
reach until = reach::sizes;

void give_room(ggml_tensor * tensor) {
    ggml_tensor * owner = tensor->view_src ? tensor->view_src : tensor;
    if (owner->op == GGML_OP_NONE && owner->flags & GGML_TENSOR_FLAG_INPUT) {
        owner->data = owner->data ? owner->data : std::malloc(ggml_nbytes(owner));
        tensor->data = static_cast<char *>(owner->data) + tensor->view_offs;
    }
}

} // namespace

extern "C" ggml_backend_buffer_t sp_mtmd_make_buffer(ggml_backend_buffer_type_t type, size_t size) {
    ggml_backend_buffer_t buffer = ggml_backend_cpu_buffer_from_ptr(shared_space, size);
    buffer->buft = type;
    return buffer;
}

extern "C" bool sp_mtmd_do_nothing() {
    return true;
}

extern "C" bool sp_mtmd_allocate(const void * /*scheduler*/, ggml_cgraph * graph) {
    if (until == reach::graph) {
        throw graph_is_built{ggml_graph_node(graph, -1)}; // NOLINT(hicpp-exception-baseclass): mtmd catches those
    }
    if (until == reach::inputs) {
        visit_tensors(graph, give_room);
        sp_poison_inputs(graph);
    }
    return true;
}

extern "C" ggml_status sp_mtmd_compute(const void * /*scheduler*/, ggml_cgraph * graph) {
    if (until == reach::inputs) {
        sp_expect_inputs_written(graph);
    }
    return GGML_STATUS_SUCCESS;
}

extern "C" void sp_mtmd_upload(ggml_tensor * tensor, const void * data, size_t offset, size_t size) {
    GGML_ASSERT(offset + size <= ggml_nbytes(tensor) && "tensor write out of bounds");
    if (until == reach::inputs && tensor->data && size) {
        std::memmove(static_cast<char *>(tensor->data) + offset, data, size);
    }
}

extern "C" void sp_mtmd_download(const ggml_tensor * tensor, void * data, size_t offset, size_t size) {
    GGML_ASSERT(offset + size <= ggml_nbytes(tensor) && "tensor read out of bounds");
    if (until == reach::inputs && size) {
        std::memset(data, 0, size);
    }
}

// These come before the library's own. The first would read the weights, and the threads work out a spectrogram.
extern "C" std::istream * read_nothing(std::istream * stream) __asm__("_ZNSi4readEPcl");
extern "C" std::istream * read_nothing(std::istream * stream) {
    return stream;
}

// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param,readability-inconsistent-declaration-parameter-name)
void std::thread::_M_start_thread(_State_ptr state, void (* /*anchor*/)()) {
    state->_M_run();
}

void std::thread::join() {}
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param,readability-inconsistent-declaration-parameter-name)

void open_device() {
    shared_space = reserve_space(1);
    register_cpu();
}

void encode_as_far_as(reach end) {
    until = end;
}

const void * untouched_memory() {
    return shared_space;
}
