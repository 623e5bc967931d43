// Which resolution suits a picture best turns on how dozens of quotients are rounded, and would take a run for each.
#include "grids.h"

#include <clip.h>
#include <shapeproof.h>

#include <vector>

namespace {
bool is_on;
} // namespace

void try_every_grid() {
    is_on = sp_is_proving();
}

extern "C" clip_image_size sp_mtmd_choose_grid_of(const clip_image_size & /*picture*/,
                                                  const std::vector<clip_image_size> & candidates) {
    if (!is_on || candidates.empty()) {
        return {0, 0};
    }
    const int64_t index = sp_range("grid", 0, static_cast<int64_t>(candidates.size()) - 1);
    sp_assume(static_cast<size_t>(index) < candidates.size());
    return candidates[static_cast<size_t>(index)];
}

extern "C" clip_image_size sp_mtmd_choose_grid(const void * /*preprocessor*/, const clip_image_size & picture,
                                               const std::vector<clip_image_size> & candidates) {
    return sp_mtmd_choose_grid_of(picture, candidates);
}

extern "C" clip_image_size sp_mtmd_choose_ratio(const void * /*preprocessor*/, float /*aspect_ratio*/,
                                                const std::vector<clip_image_size> & candidates) {
    return sp_mtmd_choose_grid_of({}, candidates);
}
