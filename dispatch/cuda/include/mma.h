// Only device code uses it.
#pragma once

namespace nvcuda::wmma {}
