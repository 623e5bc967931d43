#include "synthetic.h"

#include "../../shared/sparse_file.h"
#include "attempt.h"
#include "needs.h"

#include <llama-model-loader.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <stdexcept>

namespace {

using weight = llama_model_loader::llama_tensor_weight;

struct request {
    weight answer;
    ggml_tensor tensor;
    bool is_wanted, has_shape;
    ggml_op use; // what the loader expects to do with it
};

// While the loader runs on a file with no tensors, and is told that each one it asks for is there.
struct discovery {
    const description & model;
    const tensor_choices & choices;
    std::map<std::string, request> requests;
    std::optional<bool> verdict; // whether the tensor whose shape is being checked is there
    bool is_complete;
} * current;

// Older loaders look for a tensor before they say whether they need it, so only "never" hides it from a look.
bool is_present(const std::string & name, bool otherwise, bool is_a_look) {
    for (const std::string & word : current->model.words_for(name)) {
        if (word == "present" || word == "absent" || word == "never") {
            return word == "present" || (is_a_look && word == "absent");
        }
    }
    return otherwise;
}

request & request_for(const llama_model_loader & loader, const std::string & name) {
    const auto known = current->requests.find(name);
    if (known != current->requests.end()) {
        return known->second;
    }
    std::vector<int64_t> extents;
    for (const std::string & word : current->model.words_for(name)) {
        for (const std::string & item :
             std::isdigit(word[0]) && extents.empty() ? split(word, 'x') : std::vector<std::string>()) {
            extents.push_back(std::stoll(item));
        }
    }
    const request fresh = {loader.weights_map.begin()->second, describe_tensor(name, GGML_TYPE_F32, extents), false,
                           false, GGML_OP_NONE};
    request & stored = current->requests.emplace(name, fresh).first->second;
    stored.answer.tensor = &stored.tensor;
    return stored;
}

ggml_type type_for(const request & asked) {
    for (const std::string & word : current->model.words_for(asked.tensor.name)) {
        for (const ggml_type type : {GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_I32, GGML_TYPE_I64}) {
            if (word == ggml_type_name(type)) {
                return type;
            }
        }
    }
    const std::string name = asked.tensor.name;
    const bool is_matrix =
        ggml_n_dims(&asked.tensor) > 1 && name.find(".weight") != std::string::npos &&
        (asked.use == GGML_OP_MUL_MAT || asked.use == GGML_OP_MUL_MAT_ID || asked.use == GGML_OP_GET_ROWS);
    const bool has_whole_blocks = asked.tensor.ne[0] % ggml_blck_size(current->choices.matrices) == 0;
    return is_matrix && has_whole_blocks                                                  ? current->choices.matrices
           : is_matrix || (asked.use == GGML_OP_IM2COL && ggml_n_dims(&asked.tensor) > 1) ? GGML_TYPE_F16
                                                                                          : GGML_TYPE_F32;
}

} // namespace

extern "C" void sp_llama_has_loader(llama_model_loader * loader) {
    if (current) {
        loader->n_tensors = 1 << 14; // sizes its memory pool
    }
}

extern "C" const weight * sp_llama_find_weight(const weight * found, const llama_model_loader * loader,
                                               const char * name) {
    if (!current) {
        return found;
    }
    request & asked = request_for(*loader, name);
    asked.is_wanted = current->verdict.value_or(asked.has_shape ? asked.is_wanted : is_present(name, true, true));
    current->verdict.reset();
    return asked.is_wanted ? &asked.answer : nullptr;
}

extern "C" void sp_llama_expect_shape(const llama_model_loader * loader, const std::string & name,
                                      const std::vector<int64_t> & extents, bool required) {
    if (!current) {
        return;
    }
    const bool is_empty = extents.empty() || *std::min_element(extents.begin(), extents.end()) <= 0;
    if (is_empty && required) {
        ggml_abort(__FILE__, __LINE__, "%s would be empty", name.c_str());
    }
    request & asked = request_for(*loader, name);
    current->verdict = required || (asked.has_shape ? asked.is_wanted
                                                    : !is_empty && is_present(name, current->choices.optional, false));
    asked.tensor = describe_tensor(name, GGML_TYPE_F32, extents);
    asked.has_shape = true;
}

extern "C" bool sp_llama_suits_buffer(const void * /*hparams*/, const ggml_tensor * tensor, ggml_op use,
                                      ggml_backend_buffer_type_t buffer_type) {
    if (current && current->requests.at(tensor->name).use == GGML_OP_NONE) {
        current->requests.at(tensor->name).use = use;
    }
    return buffer_type == ggml_backend_cpu_buffer_type();
}

extern "C" void sp_llama_has_all_tensors() {
    if (current) {
        current->is_complete = true;
        throw std::runtime_error("its tensors are known");
    }
}

void need_synthetic_models() {
    need_cut("sp_llama_has_loader", "llama_model_loader");
    need_cut("sp_llama_find_weight", "llama_model_loader::get_weight");
    need_cut("sp_llama_expect_shape", "llama_model_loader::check_tensor_dims");
    need_cut("sp_llama_has_all_tensors", "llama_model_loader::done_getting_tensors");
    need_cut("sp_llama_suits_buffer", "weight_buft_supported");
}

const gguf_context * write_synthetic_model(const description & model, const tensor_choices & choices,
                                           const llama_model_params & params, const std::string & path) {
    gguf_context * header = model.make_header();
    gguf_context * questions = gguf_init_empty();
    const ggml_tensor sample = describe_tensor("sample", GGML_TYPE_F32, {1});
    gguf_set_kv(questions, header);
    gguf_add_tensor(questions, &sample);
    write_sparse(questions, path);
    static discovery state = {model, choices, {}, {}, false};
    current = &state;
    llama_model_load_from_file(path.c_str(), params);
    if (!state.is_complete) {
        throw std::runtime_error(first_complaint());
    }
    bool has_experts = false;
    for (const auto & [name, asked] : state.requests) {
        if (asked.is_wanted) {
            const ggml_tensor tensor =
                describe_tensor(name, type_for(asked), {asked.tensor.ne, asked.tensor.ne + GGML_MAX_DIMS});
            gguf_add_tensor(header, &tensor);
            has_experts |= name.find("_exps") != std::string::npos;
        }
    }
    if (choices.experts && !has_experts) {
        throw std::runtime_error("it has no experts");
    }
    write_sparse(header, path);
    return header;
}
