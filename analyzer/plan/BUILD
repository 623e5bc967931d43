package(default_visibility = ["//analyzer/repro:__pkg__", "//cli:__pkg__"])

cc_library(
    name = "plan",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//analyzer/capture",
        "//analyzer/config",
        "//analyzer/gate",
        "//analyzer/lint",
        "//analyzer/prove",
        "//analyzer/report",
        "//analyzer/source",
        "//base",
        "//profiles",
        "//runtime:settings",
    ],
)
