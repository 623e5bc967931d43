#include <runners.h>

using UNetModelRunner = GGMLRunner;
