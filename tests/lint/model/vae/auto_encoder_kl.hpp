#include <runners.h>

using AutoEncoderKL = GGMLRunner;
