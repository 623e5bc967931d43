package(default_visibility = ["//cli:__pkg__"])

cc_library(
    name = "plan",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//analyzer/capture",
        "//analyzer/config",
        "//analyzer/prove",
        "//analyzer/source",
        "//base",
        "//profiles",
        "//runtime:settings",
    ],
)
