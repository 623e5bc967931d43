package(default_visibility = ["//analyzer:__subpackages__", "//tests:__subpackages__"])

cc_library(
    name = "term",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
)

filegroup(
    name = "sources",
    srcs = glob(
        ["*.c", "*.h"],
        exclude = ["reserve.c"],
    ),
    visibility = ["//analyzer/trace:__pkg__"],
)
