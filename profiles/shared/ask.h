// Typed ways to ask for a parameter.
#pragma once

#include <ggml.h>
#include <shapeproof.h>

#include <string>
#include <utility>
#include <vector>

inline std::string choose_label(const char * name, std::vector<const char *> labels) {
    labels.push_back(nullptr);
    return labels[static_cast<size_t>(sp_choice(name, labels.data()))];
}

template <typename T> T choose(const char * name, const std::vector<std::pair<const char *, T>> & options) {
    std::vector<const char *> labels(options.size() + 1);
    for (size_t i = 0; i < options.size(); i++) {
        labels[i] = options[i].first;
    }
    return options[static_cast<size_t>(sp_choice(name, labels.data()))].second;
}

inline bool choose_flag(const char * name) {
    return choose<bool>(name, {{"false", false}, {"true", true}});
}

// Any that holds floats, so that a fork's own types are there too.
inline ggml_type choose_type(const char * name) {
    std::vector<std::pair<const char *, ggml_type>> options = {{"f16", GGML_TYPE_F16}, {"f32", GGML_TYPE_F32}};
    for (int i = GGML_TYPE_F16 + 1; i < GGML_TYPE_COUNT; i++) {
        const ggml_type_traits * traits = ggml_get_type_traits(static_cast<ggml_type>(i));
        if (traits->to_float) {
            options.emplace_back(traits->type_name, static_cast<ggml_type>(i));
        }
    }
    return choose(name, options);
}

inline uint32_t ask_count(const char * name, int64_t lo, int64_t hi) {
    return static_cast<uint32_t>(sp_range(name, lo, hi));
}

// The same number with no formula: each value then has runs of its own, and loops over it cost nothing more.
inline uint32_t pinned(uint32_t number) {
    __asm__ volatile("" : "+r"(number)); // which no formula follows
    return number;
}

// Leaves out the points that cannot occur: a micro-batch that does not fit, a feature that the model or the tree lacks.
inline void only_if(bool can_occur) {
    sp_assume(can_occur);
}
