// A real model is loaded without its vocabulary. Each token is then one letter.
#include <llama.h>

#include <algorithm>

namespace {

bool is_dropped(const llama_vocab * vocabulary) {
    return llama_vocab_type(vocabulary) == LLAMA_VOCAB_TYPE_NONE;
}

// As llama.h's functions do: the negated length if there is no room.
template <typename Item> int32_t repeat(Item item, int32_t count, Item * to, int32_t room) {
    count = std::max(count, 1);
    std::fill_n(to, count <= room ? count : 0, item);
    return count <= room ? count : -count;
}

} // namespace

extern "C" int32_t sp_llama_tokenize(const llama_vocab * vocabulary, const char * /*text*/, int32_t length,
                                     llama_token * tokens, int32_t room) {
    return is_dropped(vocabulary) ? repeat(llama_token{0}, length, tokens, room) : 0;
}

extern "C" int32_t sp_llama_spell(const llama_vocab * vocabulary, llama_token /*token*/, char * text, int32_t room) {
    return is_dropped(vocabulary) ? repeat('a', 1, text, room) : 0;
}

extern "C" int32_t sp_llama_detokenize(const llama_vocab * vocabulary, const llama_token * /*tokens*/, int32_t count,
                                       char * text, int32_t room) {
    return is_dropped(vocabulary) ? repeat('a', count, text, room) : 0;
}

extern "C" llama_token sp_llama_find_special_token(llama_token token, const llama_vocab * vocabulary) {
    return is_dropped(vocabulary) ? llama_vocab_n_tokens(vocabulary) - 1 : token;
}
