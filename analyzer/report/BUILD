package(default_visibility = ["//cli:__pkg__"])

cc_library(
    name = "report",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//analyzer/prove",
        "//base",
        "//base:json",
    ],
)
