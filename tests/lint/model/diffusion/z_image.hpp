#include <runners.h>

namespace ZImage {
using ZImageRunner = GGMLRunner;
} // namespace ZImage
