package(default_visibility = ["//visibility:public"])

exports_files(["include/shapeproof.h"])

# How ranges, points and backends are written. The analyzer shares it.
cc_library(
    name = "settings",
    srcs = [
        "domain.c",
        "target.c",
    ],
    hdrs = [
        "domain.h",
        "graph_hooks.h",
        "native.h",
        "target.h",
    ],
    deps = ["//rules"],
)

cc_library(
    name = "adapter",
    srcs = ["adapter.c"],
    hdrs = ["adapter.h"],
    deps = [
        "//rules",
        "@deps//:ggml",
    ],
)

cc_library(
    name = "runtime",
    srcs = [
        "graph.c",
        "graph_hooks.c",
        "native.c",
    ],
    hdrs = [
        "graph.h",
        "host.h",
        "include/shapeproof.h",
    ],
    includes = ["include"],
    deps = [
        ":adapter",
        ":settings",
    ],
    alwayslink = True,
)

# Link a harness with this, ahead of ggml, to run one point natively.
cc_binary(
    name = "libshapeproof.so",
    linkshared = True,
    deps = [":runtime"],
)

filegroup(
    name = "sources",
    srcs = glob(["*.c", "**/*.h"]),
    visibility = ["//analyzer/trace:__pkg__"],
)
