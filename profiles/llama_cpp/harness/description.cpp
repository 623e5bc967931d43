#include "description.h"

#include <llama.h>
#include <shapeproof.h>

#include <cstdio>
#include <fnmatch.h>

namespace {

// One token for each byte, so that llama.cpp's programs can run a saved model.
void set_vocabulary(gguf_context * header, size_t size) {
    std::vector<std::string> tokens = {"<unk>", "<s>", "</s>"};
    std::vector<int32_t> kinds = {LLAMA_TOKEN_TYPE_UNKNOWN, LLAMA_TOKEN_TYPE_CONTROL, LLAMA_TOKEN_TYPE_CONTROL};
    for (unsigned i = 0; i < 256 || tokens.size() < size; i++) {
        char text[16];
        std::snprintf(text, sizeof text, i < 256 ? "<0x%02X>" : "w%u", i);
        tokens.emplace_back(text);
        kinds.push_back(i < 256 ? LLAMA_TOKEN_TYPE_BYTE : LLAMA_TOKEN_TYPE_NORMAL);
    }
    gguf_set_val_str(header, "tokenizer.ggml.model", "llama");
    set_list(header, "tokenizer.ggml.tokens", tokens, 0);
    gguf_set_arr_data(header, "tokenizer.ggml.token_type", GGUF_TYPE_INT32, kinds.data(), kinds.size());
}

} // namespace

description::description(std::string name, const std::vector<std::string> & traits) : arch(std::move(name)) {
    for (const auto & [field, value] : fields_for("arch", arch, traits)) {
        apply(field, value);
    }
}

void description::apply(const std::string & field, const std::string & value) {
    const std::string name = field.substr(field.find('.') + 1);
    if (starts_with(field, "keys.")) {
        keys[name] = value;
    } else if (starts_with(field, "tensors.")) {
        tensors.emplace(tensors.begin(), name, value);
    } else {
        (field == "file" ? file : field == "target" ? target : input) = value;
    }
}

gguf_context * description::make_header() const {
    gguf_context * header = gguf_init_empty();
    gguf_set_val_str(header, "general.architecture", arch.c_str());
    set_vocabulary(header, std::stoul(keys.at("vocab_size")));
    for (const auto & [name, value] : keys) {
        const std::string key = any_matches("[general.*,tokenizer.*,xielu.*]", {name}) ? name : arch + "." + name;
        if (starts_with(value, "[")) {
            set_list(header, key.c_str(), items_of(value), std::stoul(keys.at("block_count")));
        } else if (value != "absent") {
            set_value(header, key.c_str(), value);
        }
    }
    return header;
}

std::vector<std::string> description::words_for(const std::string & tensor) const {
    std::vector<std::string> words;
    for (const auto & [pattern, word] : tensors) {
        if (fnmatch(pattern.c_str(), tensor.c_str(), 0) == 0) {
            const std::vector<std::string> more = split(word, ' ');
            words.insert(words.end(), more.begin(), more.end());
        }
    }
    return words;
}
