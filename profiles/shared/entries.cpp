#include "entries.h"

#include "arguments.h"

#include <algorithm>
#include <cstdlib>
#include <fnmatch.h>

namespace {

// The type that a converter would give the text.
gguf_type type_of(const std::string & text) {
    char * end = nullptr; // NOLINT(misc-const-correctness): strtod takes it so
    std::strtod(text.c_str(), &end);
    return text == "true" || text == "false"                            ? GGUF_TYPE_BOOL
           : *end                                                       ? GGUF_TYPE_STRING
           : text.find_first_not_of("-0123456789") == std::string::npos ? GGUF_TYPE_INT32
                                                                        : GGUF_TYPE_FLOAT32;
}

} // namespace

bool starts_with(const std::string & text, const char * prefix) {
    return text.rfind(prefix, 0) == 0;
}

std::vector<std::string> split(const std::string & text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
    }
    return parts;
}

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
    if (starts_with(text, "i32 ")) {
        gguf_set_val_i32(header, key, std::stoi(text.substr(text.find(' '))));
        return;
    }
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

field_list fields_for(const std::string & subject, const std::string & name, const std::vector<std::string> & traits) {
    field_list all;
    for (const std::string & entry : arguments_after("--describe")) {
        field_list fields;
        bool applies = true, is_of_projector = false;
        for (const std::string & line : split(entry, '\n')) {
            const std::string field = line.substr(0, line.find('=')), value = line.substr(field.size() + 1);
            is_of_projector |= field == "projector";
            if (field == subject || field == "when") {
                applies &= any_matches(value, field == subject ? std::vector<std::string>{name} : traits);
            } else {
                fields.emplace_back(field, value);
            }
        }
        if (applies && is_of_projector == (subject == "projector")) {
            all.insert(all.end(), fields.begin(), fields.end());
        }
    }
    return all;
}
