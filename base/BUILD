package(default_visibility = ["//visibility:public"])

cc_library(
    name = "base",
    srcs = glob(
        ["*.c"],
        exclude = ["json.c"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["json.h"],
    ),
    linkopts = ["-pthread"],
)

cc_library(
    name = "json",
    srcs = ["json.c"],
    hdrs = ["json.h"],
    deps = [
        ":base",
        "@deps//:jansson",
    ],
)

filegroup(
    name = "code",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = [
        "//analyzer/trace:__pkg__",
        "//runtime:__pkg__",
    ],
)
