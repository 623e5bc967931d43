// Only device code uses it.
#pragma once

namespace cooperative_groups {}
