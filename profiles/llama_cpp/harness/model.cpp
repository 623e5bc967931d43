#include "model.h"

#include "../../shared/arguments.h"
#include "../../shared/ask.h"
#include "../../shared/sparse_file.h"
#include "architectures.h"
#include "attempt.h"
#include "budget.h"
#include "needs.h"
#include "real_model.h"
#include "synthetic.h"
#include "versions.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>

// llama.cpp's own, from a header that is slow to compile.
__attribute__((weak)) const tensor_list & llama_internal_get_tensor_map(const llama_model * model);

namespace {

std::string first_error;
const char * model_file; // being loaded; NULL for a synthetic model
uint32_t n_token_types;

[[noreturn]] void give_up(const std::string & problem) {
    const std::string line = problem.substr(0, problem.find('\n'));
    if (!model_file) {
        sp_undecided(("llama.cpp cannot load the synthetic model: " + line).c_str());
    }
    // A file under `models` stands for one architecture among others.
    const std::string message = "cannot use the model " + std::string(model_file) + ": " + line;
    model_file == argument_after("--model") ? sp_bad_input(message.c_str()) : sp_undecided(message.c_str());
}

void keep_first_error(ggml_log_level level, const char * text, void * /*context*/) {
    if (level == GGML_LOG_LEVEL_ERROR && first_error.empty()) {
        first_error = text;
    }
}

llama_model_params loading_params(bool predicts_ahead, const llama_model_params * chosen) {
    llama_model_params params = llama_model_default_params();
    params.progress_callback = [](float, void *) { return true; };
    params.kv_overrides = chosen ? chosen->kv_overrides : nullptr;
    IF_PRESENT(params, it.use_mmap = false);
    IF_PRESENT(params, it.use_direct_io = false);
    IF_PRESENT(params, it.load_mode = decltype(it.load_mode)::LLAMA_LOAD_MODE_NONE);
    IF_PRESENT(params, it.load_mtp = predicts_ahead);
    return params;
}

bool wants_mtp(const llama_model_params * chosen) {
    bool wants = false;
    if (chosen) {
        IF_PRESENT(*chosen, wants = it.load_mtp);
    }
    return wants;
}

// A model that is wrong for its architecture is no fault of llama.cpp's, even if that aborts.
llama_model * load(const std::string & path, const llama_model_params & params) {
    llama_log_set(keep_first_error, nullptr);
    const abort_callback on_abort = ggml_set_abort_callback([](const char * problem) { give_up(problem); });
    const auto on_trap = std::signal(SIGFPE, [](int) { give_up("a division by zero"); });
    const auto on_signal = std::signal(SIGABRT, [](int) { give_up("it aborts"); });
    llama_model * model = llama_model_load_from_file(path.c_str(), params); // NOLINT(misc-const-correctness): returned
    if (!model) {
        give_up(first_error);
    }
    std::signal(SIGABRT, on_signal);
    std::signal(SIGFPE, on_trap);
    ggml_set_abort_callback(on_abort);
    return model;
}

llama_model * load_header(const char * path, const llama_model_params & params) {
    const sparse_file file;
    model_file = path;
    const std::string problem = attempt([&] { copy_header(path, file.path()); });
    gguf_context * header = problem.empty() ? gguf_init_from_file(file.path().c_str(), {true, nullptr}) : nullptr;
    if (!header) {
        give_up(problem);
    }
    const int64_t key = gguf_find_key(header, "tokenizer.ggml.token_type_count");
    n_token_types = key < 0 || gguf_get_kv_type(header, key) != GGUF_TYPE_UINT32 ? 0 : gguf_get_val_u32(header, key);
    gguf_free(header);
    llama_model * model = load(file.path(), params); // NOLINT(misc-const-correctness): it is returned
    model_file = nullptr;
    return model;
}

// An architecture that has only one of the dense and the expert form gets that one.
llama_model * load_synthetic(const std::string & arch, std::vector<std::string> traits, tensor_choices choices,
                             const llama_model_params & params, const std::string & stem) {
    need_synthetic_models();
    const sparse_file file;
    const std::string path = file.path();
    std::string problems[2];
    for (int tried = 0; tried < 2; tried++, choices.experts = !choices.experts) {
        traits.resize(traits.size() - static_cast<size_t>(tried));
        traits.emplace_back(choices.experts ? "experts" : "dense");
        problems[choices.experts] =
            attempt([&] { save_sparse(write_synthetic_model({arch, traits}, choices, params, path), stem); });
        if (problems[choices.experts].empty()) {
            return load(path, params);
        }
    }
    give_up(problems[0] == problems[1] || problems[1] == "it has no experts"
                ? problems[0]
                : problems[0] + "; with experts: " + problems[1]);
}

// Those of the layers, since some others serve only one kind of pooling or of input.
void list_needed(loaded_model & loaded, const description & model) {
    if (!llama_internal_get_tensor_map) {
        return;
    }
    for (const auto & [name, tensor] : llama_internal_get_tensor_map(loaded.model)) {
        const std::vector<std::string> words = model.words_for(name);
        if (name.rfind("blk.", 0) == 0 && std::find(words.begin(), words.end(), "unused") == words.end()) {
            loaded.needed.push_back(tensor);
        }
    }
}

void load_described(loaded_model & loaded, const llama_model_params & params, bool has_mtp) {
    const std::string arch = choose_label("arch", architecture_names());
    const ggml_type weights = choose_type("weights");
    const bool experts = choose_flag("experts");
    const std::string optional = choose_label("optional", {"none", "all", "unfused"});
    const std::string depth = choose_label("depth", {"shallow", "deep", "windowed"});
    const std::vector<std::string> traits = {optional, depth, has_mtp ? "mtp" : "main"};
    const tensor_choices choices = {weights, optional != "none", experts};
    const description model(arch, traits);
    // The name is the one that write_command.c prints.
    const std::string folder = argument_after("--save-models");
    if (!folder.empty()) {
        loaded.stem = folder + ("/" + arch + "-" + ggml_type_name(weights) + (experts ? "-experts-" : "-dense-") +
                                optional + "-" + depth + "-" + traits[2]);
    }
    loaded.model = model.file.empty() ? load_synthetic(arch, traits, choices, params, loaded.stem)
                                      : load_header(model.file.c_str(), params);
    loaded.target =
        model.target.empty() ? nullptr : load_synthetic(model.target, {"target"}, {weights, false, false}, params, "");
    loaded.takes_embeddings = model.input != "tokens";
    loaded.has_only_windows = depth == "windowed";
    loaded.takes_both = loaded.predicts_ahead || model.input == "both";
    // With every optional tensor, a model has some that no published one has together.
    if (optional == "none" && !has_mtp && model.file.empty()) {
        list_needed(loaded, description(arch, {optional, depth, traits[2], experts ? "experts" : "dense"}));
    }
}

} // namespace

// A vocabulary that was dropped has none.
extern "C" uint32_t sp_llama_count_token_types(uint32_t count) {
    return count ? count : n_token_types;
}

llama_model * load_draft(const char * path, const llama_model_params & chosen) {
    return load_header(path, loading_params(wants_mtp(&chosen), &chosen));
}

loaded_model load_model(const llama_model_params * chosen) {
    const std::string path = argument_after("--model");
    loaded_model loaded = {
        nullptr, nullptr, !path.empty(), true, choose_label("context", {"main", "mtp"}) == "mtp", false, false, {}, ""};
    const llama_model_params params = loading_params(loaded.predicts_ahead || wants_mtp(chosen), chosen);
    if (loaded.is_real) {
        loaded.model = load_header(path.c_str(), params);
        char arch[64] = "";
        llama_model_meta_val_str(loaded.model, "general.architecture", arch, sizeof arch);
        const std::string input = description(arch, {}).input;
        loaded.takes_embeddings = input != "tokens";
        loaded.takes_both = loaded.predicts_ahead || input == "both";
    } else {
        load_described(loaded, params, loaded.predicts_ahead || wants_mtp(chosen));
    }
    if (loaded.predicts_ahead) {
        const auto & tensors = tensors_of(loaded.model);
        only_if(std::any_of(tensors.begin(), tensors.end(),
                            [](const auto & tensor) { return tensor.first.find("nextn.") != std::string::npos; }));
    }
    // Unfused, a recurrent layer takes about 100 tensors for each 64 tokens.
    set_fixed_room(static_cast<uint32_t>(llama_model_n_layer(loaded.model)) * 12288);
    return loaded;
}

const tensor_list & tensors_of(const llama_model * model) {
    if (!llama_internal_get_tensor_map) {
        lack("list a model's tensors", "there is no llama_internal_get_tensor_map");
    }
    return llama_internal_get_tensor_map(model);
}
