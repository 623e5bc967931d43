cc_library(
    name = "capture",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//analyzer/plan:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//analyzer/prove",
        "//rules",
        "//runtime:capture_reader",
        "//runtime:settings",
    ],
)
