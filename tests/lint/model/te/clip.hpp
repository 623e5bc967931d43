#include <runners.h>

using CLIPTextModelRunner = GGMLRunner;
