#include <runners.h>

using T5Runner = GGMLRunner;
