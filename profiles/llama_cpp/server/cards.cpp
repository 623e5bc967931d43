#include "cards.h"

#include <ggml-backend-impl.h>

#include <array>
#include <string>

namespace {

struct card {
    std::string name;
    ggml_backend_device device;
    ggml_backend_buffer_type buffers;
};

const std::array<const char *, 5> kinds = {"CUDA", "Vulkan", "ROCm", "SYCL", "MTL"};
constexpr size_t n_of_a_kind = 16;
std::array<card, kinds.size() * n_of_a_kind> cards;
size_t n_shown, n_real;

card & card_of(void * context) {
    return *static_cast<card *>(context);
}

} // namespace

void show_cards(bool are_there) {
    n_shown = 0;
    n_real = ggml_backend_dev_count();
    for (size_t i = 0; are_there && i < cards.size(); i++) {
        card & next = cards[i];
        next.name = kinds[i / n_of_a_kind] + std::to_string(i % n_of_a_kind);
        next.device.context = next.buffers.context = &next;
        next.device.reg = ggml_backend_reg_get(0);
        next.device.iface.get_name = [](ggml_backend_dev_t device) { return card_of(device->context).name.c_str(); };
        next.device.iface.get_description = next.device.iface.get_name;
        next.device.iface.get_memory = [](ggml_backend_dev_t, size_t * free, size_t * total) { *free = *total = 0; };
        next.device.iface.get_type = [](ggml_backend_dev_t) { return GGML_BACKEND_DEVICE_TYPE_GPU; };
        next.device.iface.get_buffer_type = [](ggml_backend_dev_t device) { return &card_of(device->context).buffers; };
        next.buffers.iface.get_name = [](ggml_backend_buffer_type_t type) {
            return card_of(type->context).name.c_str();
        };
    }
    n_shown = are_there ? cards.size() : 0;
}

extern "C" size_t sp_llama_count_cards(size_t count) {
    return count + n_shown;
}

extern "C" ggml_backend_dev_t sp_llama_get_card(size_t index) {
    return n_shown && index >= n_real ? &cards.at(index - n_real).device : nullptr;
}
