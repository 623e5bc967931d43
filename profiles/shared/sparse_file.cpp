#include "sparse_file.h"

#include <shapeproof.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

// Its data is all zeros, which the end of a real model is not.
bool is_saved_model(const std::string & path) {
    constexpr off_t tail_bytes = 256;
    struct stat status = {};
    std::array<char, 4> magic = {};
    std::array<char, tail_bytes> tail = {1};
    const int file = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? open(path.c_str(), O_RDONLY) : -1;
    const bool is_read = pread(file, magic.data(), magic.size(), 0) > 0 &&
                         pread(file, tail.data(), tail.size(), status.st_size - tail_bytes) > 0;
    close(file);
    return is_read && std::memcmp(magic.data(), "GGUF", magic.size()) == 0 && tail == decltype(tail){};
}

} // namespace

sparse_file::sparse_file() : descriptor(memfd_create("model", 0)) {
    if (descriptor < 0) {
        sp_undecided("no file can be made in memory");
    }
}

sparse_file::~sparse_file() {
    close(descriptor);
}

std::string sparse_file::path() const {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

ggml_tensor describe_tensor(const std::string & name, ggml_type type, const std::vector<int64_t> & extents) {
    ggml_tensor tensor = {};
    tensor.type = type;
    for (size_t i = 0; i < GGML_MAX_DIMS; i++) {
        tensor.ne[i] = i < extents.size() ? extents[i] : 1;
        tensor.nb[i] = i == 0   ? ggml_type_size(type)
                       : i == 1 ? ggml_row_size(type, tensor.ne[0])
                                : tensor.nb[i - 1] * static_cast<size_t>(tensor.ne[i - 1]);
    }
    ggml_set_name(&tensor, name.c_str());
    return tensor;
}

void write_sparse(const gguf_context * header, const std::string & path) {
    const int64_t last = gguf_get_n_tensors(header) - 1;
    const size_t data = last < 0 ? 0 : gguf_get_tensor_offset(header, last) + gguf_get_tensor_size(header, last);
    std::vector<char> bytes(gguf_get_meta_size(header));
    gguf_get_meta_data(header, bytes.data());
    const size_t size = bytes.size() + GGML_PAD(data, gguf_get_alignment(header));
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0666); // see server/confine.cpp
    const bool is_written = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()) &&
                            ftruncate(file, static_cast<off_t>(size)) == 0;
    if (close(file) != 0 || !is_written) {
        throw std::runtime_error("cannot write " + path);
    }
}

void save_sparse(const gguf_context * header, const std::string & stem) {
    if (stem.empty()) {
        return;
    }
    const std::string path = stem + ".gguf", draft = path + "." + std::to_string(getpid());
    if (access(path.c_str(), F_OK) == 0 && !is_saved_model(path)) {
        throw std::runtime_error(path + " exists and is no model that shapeproof saved; choose another folder");
    }
    write_sparse(header, draft);
    if (renameat(AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str()) != 0) {
        throw std::runtime_error("cannot write " + path);
    }
}
