#include <runners.h>

namespace WAN {
using WanVAERunner = GGMLRunner;
} // namespace WAN
