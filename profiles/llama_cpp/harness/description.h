// What the entries of `models`, in the profile and in the user's configuration, say of one synthetic model.
#pragma once

#include "../../shared/entries.h"

#include <map>
#include <string>
#include <vector>

struct description {
    // `traits` are the words that an entry's `when` may name.
    description(std::string name, const std::vector<std::string> & traits);

    // Its keys and a small vocabulary, with no tensors.
    gguf_context * make_header() const;
    // What the entries say of this tensor, the last one first.
    std::vector<std::string> words_for(const std::string & tensor) const;

    std::string arch;
    std::string file;   // a header to use instead
    std::string target; // the architecture that it drafts for
    std::string input;  // "tokens" if it takes no embeddings

  private:
    void apply(const std::string & field, const std::string & value);

    std::map<std::string, std::string> keys;
    std::vector<std::pair<std::string, std::string>> tensors;
};
