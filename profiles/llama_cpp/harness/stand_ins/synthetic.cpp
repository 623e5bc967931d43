// Only a model from a file is checked.
#include "../synthetic.h"

#include "../needs.h"

void need_synthetic_models() {
    lack("make a synthetic model, though --model may work,", SP_COMPILE_ERROR);
}

const gguf_context * write_synthetic_model(const description & /*model*/, const tensor_choices & /*choices*/,
                                           const llama_model_params & /*params*/, const std::string & /*path*/) {
    return nullptr;
}

extern "C" void sp_llama_has_loader() {}

extern "C" const void * sp_llama_find_weight(const void * found) {
    return found;
}

extern "C" void sp_llama_expect_shape() {}

extern "C" bool sp_llama_suits_buffer(const void * /*hparams*/, const ggml_tensor * /*tensor*/, ggml_op /*use*/,
                                      ggml_backend_buffer_type_t buffer_type) {
    return buffer_type == ggml_backend_cpu_buffer_type();
}

extern "C" void sp_llama_has_all_tensors() {}
