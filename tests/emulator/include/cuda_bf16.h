#pragma once

using __nv_bfloat16 = __bf16;
