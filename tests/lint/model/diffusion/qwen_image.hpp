#include <runners.h>

namespace Qwen {
using QwenImageRunner = GGMLRunner;
} // namespace Qwen
