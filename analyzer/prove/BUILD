package(default_visibility = ["//analyzer/capture:__pkg__", "//analyzer/gate:__pkg__", "//analyzer/lint:__pkg__", "//analyzer/plan:__pkg__", "//analyzer/report:__pkg__", "//tests:__subpackages__"])

cc_library(
    name = "prove",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-lm"],
    deps = [
        "//analyzer/config",
        "//analyzer/term",
        "//analyzer/trace",
        "//base",
        "//base:json",
        "//rules",
        "//runtime:settings",
        "@deps//:z3",
    ],
)
