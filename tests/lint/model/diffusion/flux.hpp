#include <runners.h>

namespace Flux {
using FluxRunner = GGMLRunner;
} // namespace Flux
