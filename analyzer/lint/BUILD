package(default_visibility = ["//analyzer/plan:__pkg__", "//analyzer/report:__pkg__", "//analyzer/repro:__pkg__", "//cli:__pkg__"])

cc_library(
    name = "rules",
    srcs = ["rules.c"],
    hdrs = ["rules.h"],
    deps = [
        "//base",
        "//rules",
    ],
)

cc_library(
    name = "lint",
    srcs = glob(
        ["*.c"],
        exclude = ["rules.c"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["rules.h"],
    ),
    deps = [
        ":rules",
        "//analyzer/prove",
        "//analyzer/source",
        "//base",
        "@deps//:libclang",
    ],
)
