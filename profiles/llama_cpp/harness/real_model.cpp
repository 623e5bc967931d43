#include "real_model.h"

#include "../../shared/sparse_file.h"
#include "attempt.h"

#include <llama.h>

#include <climits>
#include <cstring>
#include <stdexcept>
#include <unistd.h>

namespace {

gguf_context * add_tensors(const std::string & path, gguf_context * merged) {
    if (access(path.c_str(), R_OK) != 0) {
        throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
    }
    // NOLINTBEGIN(misc-const-correctness): ggml writes the one, and the caller the other
    ggml_context * tensors = nullptr;
    gguf_context * part = gguf_init_from_file(path.c_str(), {true, &tensors});
    // NOLINTEND(misc-const-correctness)
    if (!part) {
        throw std::runtime_error("the header of " + path + " is damaged or cut short (" + first_complaint() + ")");
    }
    for (ggml_tensor * tensor = ggml_get_first_tensor(tensors); tensor;
         tensor = ggml_get_next_tensor(tensors, tensor)) {
        gguf_add_tensor(merged, tensor);
    }
    return part;
}

int split_number(const gguf_context * header, const char * key) {
    const int64_t index = gguf_find_key(header, key);
    return index < 0 ? 0 : gguf_get_val_u16(header, index);
}

void add_other_parts(const std::string & path, const gguf_context * given, gguf_context * merged,
                     gguf_context ** first) {
    const int count = split_number(given, "split.count"), own = split_number(given, "split.no");
    char prefix[PATH_MAX], part[PATH_MAX];
    if (count > 1 && !llama_split_prefix(prefix, sizeof prefix, path.c_str(), own, count)) {
        throw std::runtime_error("it is part of a split model, and its name does not end like -00001-of-00002.gguf");
    }
    for (int i = 0; i < count; i++) {
        if (i != own) {
            llama_split_path(part, sizeof part, prefix, i, count);
            gguf_context * header = add_tensors(part, merged);
            *first = i == 0 ? header : *first;
        }
    }
}

// A graph depends only on the vocabulary's size, and a large one is slow to load.
void drop_vocabulary(gguf_context * header) {
    const int64_t tokens = gguf_find_key(header, "tokenizer.ggml.tokens"),
                  arch = gguf_find_key(header, "general.architecture");
    if (arch < 0) {
        throw std::runtime_error("its header names no architecture");
    }
    if (tokens >= 0) {
        const std::string key = std::string(gguf_get_val_str(header, arch)) + ".vocab_size";
        gguf_set_val_u32(header, key.c_str(), static_cast<uint32_t>(gguf_get_arr_n(header, tokens)));
    }
    for (int64_t i = gguf_get_n_kv(header); i-- > 0;) {
        const std::string key = gguf_get_key(header, i);
        if ((key.rfind("tokenizer.", 0) == 0 && key != "tokenizer.ggml.token_type_count") ||
            key.rfind("split.", 0) == 0 || key == "general.alignment") {
            gguf_remove_key(header, key.c_str());
        }
    }
    gguf_set_val_str(header, "tokenizer.ggml.model", "no_vocab");
}

} // namespace

void copy_header(const std::string & from, const std::string & to) {
    gguf_context * merged = gguf_init_empty();
    gguf_context * first = add_tensors(from, merged);
    add_other_parts(from, first, merged, &first);
    drop_vocabulary(first);
    gguf_set_kv(merged, first);
    write_sparse(merged, to);
}
