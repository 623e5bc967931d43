#include <runners.h>

using MMDiTRunner = GGMLRunner;
