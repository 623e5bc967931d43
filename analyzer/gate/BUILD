package(default_visibility = ["//analyzer/plan:__pkg__", "//analyzer/repro:__pkg__", "//tests:__subpackages__"])

cc_library(
    name = "gate",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//analyzer/prove",
        "//analyzer/source",
        "//base",
        "//base:json",
    ],
)
