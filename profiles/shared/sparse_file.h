// A GGUF file in memory whose tensors are all holes, so that it takes no more room than its header.
#pragma once

#include <ggml.h>
#include <gguf.h>

#include <string>
#include <vector>

class sparse_file {
  public:
    sparse_file();
    ~sparse_file();
    sparse_file(const sparse_file &) = delete;
    sparse_file & operator=(const sparse_file &) = delete;

    std::string path() const;

  private:
    int descriptor;
};

ggml_tensor describe_tensor(const std::string & name, ggml_type type, const std::vector<int64_t> & extents);
// Throws if it cannot.
void write_sparse(const gguf_context * header, const std::string & path);
// The same to STEM.gguf, which other workers may be writing too; nothing if `stem` is empty.
void save_sparse(const gguf_context * header, const std::string & stem);
