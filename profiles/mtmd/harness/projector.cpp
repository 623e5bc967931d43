#include "projector.h"

#include "../../shared/arguments.h"
#include "../../shared/ask.h"
#include "../../shared/entries.h"
#include "../../shared/sparse_file.h"

#include <clip-impl.h>

#include <map>

namespace {

using text_map = std::map<std::string, std::string>;

// "a{b,c}" is "ab" and "ac".
void expand(const std::string & pattern, const std::string & value, text_map & into) {
    const size_t open = pattern.find('{'), close = pattern.find('}', open);
    if (close == std::string::npos) {
        into[pattern] = value;
        return;
    }
    for (const std::string & choice : split(pattern.substr(open + 1, close - open - 1), ',')) {
        expand(pattern.substr(0, open) + choice + pattern.substr(close + 1), value, into);
    }
}

struct description {
    explicit description(const std::string & name) {
        for (const auto & [field, value] : fields_for("projector", name, {})) {
            const std::string key = field.substr(field.find('.') + 1);
            if (starts_with(field, "keys.") || starts_with(field, "tensors.")) {
                expand(key, value, starts_with(field, "keys.") ? keys : tensors);
            } else if (field == "file") {
                file = value;
            }
        }
    }

    text_map keys, tensors;
    std::string file;
};

// As the converters write them, a matrix has half precision and a vector full.
void add_tensor(gguf_context * header, const std::string & name, const std::string & text) {
    const std::vector<std::string> words = split(text, ' ');
    const std::string problem =
        "the projector's tensor " + name + " needs a short name and a shape such as 192x320, not " + text;
    std::vector<int64_t> extents;
    for (const std::string & extent : split(words.back(), 'x')) {
        const bool is_number =
            !extent.empty() && extent.size() < 8 && extent.find_first_not_of("0123456789") == std::string::npos;
        extents.push_back(is_number ? std::stol(extent) : 0);
        if (!extents.back() || extents.size() > GGML_MAX_DIMS || name.size() >= GGML_MAX_NAME) {
            sp_bad_input(problem.c_str());
        }
    }
    const ggml_tensor tensor =
        describe_tensor(name, words[0] == "f32" || extents.size() == 1 ? GGML_TYPE_F32 : GGML_TYPE_F16, extents);
    gguf_add_tensor(header, &tensor);
}

gguf_context * make_header(const std::string & name, const description & described) {
    if (described.keys.empty()) {
        sp_undecided(
            "the profile does not describe this projector; add an entry to `models`, or give its file with --mmproj");
    }
    gguf_context * header = gguf_init_empty();
    gguf_set_val_str(header, "general.architecture", "clip");
    gguf_set_val_str(header, "clip.projector_type", name.c_str());
    for (const auto & [key, value] : described.keys) {
        if (starts_with(value, "[")) {
            set_list(header, ("clip." + key).c_str(), items_of(value), 0);
        } else if (value != "absent") {
            set_value(header, ("clip." + key).c_str(), value);
        }
    }
    for (const auto & [tensor, text] : described.tensors) {
        if (text != "absent") {
            add_tensor(header, tensor, text);
        }
    }
    return header;
}

gguf_context * read_header(const std::string & path) {
    // NOLINTBEGIN(misc-const-correctness): ggml writes the one, and the caller the other
    ggml_context * tensors = nullptr;
    gguf_context * header = gguf_init_empty();
    // NOLINTEND(misc-const-correctness)
    gguf_context * given = gguf_init_from_file(path.c_str(), {true, &tensors});
    if (!given) {
        sp_bad_input(("the header of " + path + " is damaged or cut short").c_str());
    }
    gguf_remove_key(given, "general.alignment");
    gguf_set_kv(header, given);
    for (ggml_tensor * tensor = ggml_get_first_tensor(tensors); tensor;
         tensor = ggml_get_next_tensor(tensors, tensor)) {
        gguf_add_tensor(header, tensor);
    }
    return header;
}

std::string type_in(const gguf_context * header) {
    for (const char * key : {"clip.projector_type", "clip.vision.projector_type", "clip.audio.projector_type"}) {
        const int64_t index = gguf_find_key(header, key);
        if (index >= 0 && gguf_get_kv_type(header, index) == GGUF_TYPE_STRING) {
            return gguf_get_val_str(header, index);
        }
    }
    sp_bad_input("the file of --mmproj is no projector: its header names no type of one");
    return "";
}

std::string choose_projector() {
    std::vector<const char *> names;
    names.reserve(PROJECTOR_TYPE_NAMES.size());
    for (const auto & entry : PROJECTOR_TYPE_NAMES) {
        names.push_back(entry.second.c_str());
    }
    return choose_label("projector", names);
}

} // namespace

projector make_projector() {
    static const sparse_file file;
    const std::string given = argument_after("--model"), folder = argument_after("--save-models");
    const gguf_context * header = given.empty() ? nullptr : read_header(given);
    const std::string name = header ? type_in(header) : choose_projector();
    const description described(name);
    try {
        if (!header) {
            header = described.file.empty() ? make_header(name, described) : read_header(described.file);
            save_sparse(header, folder.empty() ? "" : folder + "/mmproj-" + name);
        }
        write_sparse(header, file.path());
    } catch (const std::exception & problem) {
        sp_bad_input(problem.what());
    }
    projector made = {file.path(), described.keys.count("text.mrope") > 0, described.keys.count("ends_at_graph") > 0,
                      0};
    for (int64_t i = 0; i < gguf_get_n_tensors(header); i++) {
        made.n_deepstack += any_matches("v.deepstack.*.fc1.weight", {gguf_get_tensor_name(header, i)});
    }
    return made;
}
