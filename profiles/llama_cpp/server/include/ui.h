// In place of the web interface, which the build generates.
#pragma once

#include <array>
#include <string>

struct llama_ui_asset {
    std::string name;
    const unsigned char * data;
    std::size_t size;
    std::string etag, type;
};

inline std::array<llama_ui_asset, 0> llama_ui_get_assets() {
    return {};
}
