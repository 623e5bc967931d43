package(default_visibility = ["//analyzer/gate:__pkg__", "//analyzer/plan:__pkg__", "//analyzer/prove:__pkg__", "//cli:__pkg__", "//profiles:__pkg__", "//tests:__subpackages__"])

cc_library(
    name = "config",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//analyzer/instrument",
        "//analyzer/source",
        "//analyzer/trace:protocol",
        "//base",
        "@deps//:yaml",
    ],
)
