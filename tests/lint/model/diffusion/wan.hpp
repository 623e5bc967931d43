#include <runners.h>

namespace WAN {
using WanRunner = GGMLRunner;
} // namespace WAN
