// The entries of `models`, as --describe brings them, and their values as GGUF's.
#pragma once

#include <gguf.h>

#include <string>
#include <utility>
#include <vector>

using field_list = std::vector<std::pair<std::string, std::string>>;

// Of those that apply, in order. `subject` is "arch" or "projector", and `traits` are the words that `when` may name.
field_list fields_for(const std::string & subject, const std::string & name, const std::vector<std::string> & traits);

bool starts_with(const std::string & text, const char * prefix);
std::vector<std::string> split(const std::string & text, char separator);
// Of "[a,b]", or a lone word.
std::vector<std::string> items_of(const std::string & value);
bool any_matches(const std::string & patterns, const std::vector<std::string> & names);

// A list that ends in "..." repeats for each layer.
void set_list(gguf_context * header, const char * key, std::vector<std::string> items, size_t n_layer);
void set_value(gguf_context * header, const char * key, const std::string & text);
