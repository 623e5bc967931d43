#include "description.h"
#include "arguments.h"

#include <llama.h>
#include <shapeproof.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fnmatch.h>

namespace {

bool starts_with(const std::string & text, const char * prefix) {
    return text.rfind(prefix, 0) == 0;
}

// Of "[a,b]", or a lone word.
std::vector<std::string> items_of(const std::string & value) {
    return starts_with(value, "[") ? split(value.substr(1, value.size() - 2), ',') : std::vector<std::string>{value};
}

bool any_matches(const std::string & patterns, const std::vector<std::string> & names) {
    for (const std::string & pattern : items_of(patterns)) {
        for (const std::string & name : names) {
            if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) {
                return true;
            }
        }
    }
    return false;
}

// The type that a converter would give the text.
gguf_type type_of(const std::string & text) {
    char * end = nullptr; // NOLINT(misc-const-correctness): strtod takes it so
    std::strtod(text.c_str(), &end);
    return text == "true" || text == "false"                            ? GGUF_TYPE_BOOL
           : *end                                                       ? GGUF_TYPE_STRING
           : text.find_first_not_of("-0123456789") == std::string::npos ? GGUF_TYPE_INT32
                                                                        : GGUF_TYPE_FLOAT32;
}

void set_list(gguf_context * header, const char * key, std::vector<std::string> items, size_t n_layer) {
    if (items.size() > 1 && items.back() == "...") {
        items.pop_back();
        for (size_t i = 0; items.size() < n_layer; i++) {
            items.push_back(items[i]);
        }
        items.resize(std::max<size_t>(n_layer, 1));
    }
    std::vector<const char *> texts;
    std::vector<int32_t> counts;
    std::vector<float> reals;
    std::vector<int8_t> flags;
    for (const std::string & item : items) {
        texts.push_back(item.c_str());
        counts.push_back(static_cast<int32_t>(std::strtol(item.c_str(), nullptr, 10)));
        reals.push_back(std::strtof(item.c_str(), nullptr));
        flags.push_back(static_cast<int8_t>(item == "true"));
    }
    const gguf_type type = type_of(items.at(0));
    if (type == GGUF_TYPE_STRING) {
        gguf_set_arr_str(header, key, texts.data(), texts.size());
    } else {
        const void * numbers = type == GGUF_TYPE_INT32 ? static_cast<void *>(counts.data()) : reals.data();
        gguf_set_arr_data(header, key, type, type == GGUF_TYPE_BOOL ? flags.data() : numbers, items.size());
    }
}

void set_value(gguf_context * header, const char * key, const std::string & text) {
    switch (type_of(text)) {
    case GGUF_TYPE_BOOL:
        gguf_set_val_bool(header, key, text == "true");
        break;
    case GGUF_TYPE_INT32:
        gguf_set_val_u32(header, key, static_cast<uint32_t>(std::stol(text)));
        break;
    case GGUF_TYPE_FLOAT32:
        gguf_set_val_f32(header, key, std::stof(text));
        break;
    default:
        gguf_set_val_str(header, key, text.c_str());
    }
}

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

std::vector<std::string> split(const std::string & text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
    }
    return parts;
}

description::description(std::string name, const std::vector<std::string> & traits) : arch(std::move(name)) {
    for (const std::string & entry : arguments_after("--describe")) {
        std::vector<std::pair<std::string, std::string>> fields;
        bool applies = true;
        for (const std::string & line : split(entry, '\n')) {
            const std::string field = line.substr(0, line.find('=')), value = line.substr(field.size() + 1);
            if (field == "arch" || field == "when") {
                applies &= any_matches(value, field == "arch" ? std::vector<std::string>{arch} : traits);
            } else {
                fields.emplace_back(field, value);
            }
        }
        for (size_t j = 0; applies && j < fields.size(); j++) {
            apply(fields[j].first, fields[j].second);
        }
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
