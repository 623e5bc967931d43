cc_library(
    name = "capture",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//analyzer/plan:__pkg__"],
    deps = [
        "//analyzer/prove",
        "//base:json",
        "//rules",
        "//runtime:settings",
    ],
)
