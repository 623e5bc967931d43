# Only so that the compiler's warnings apply: the analyzer compiles it with a tree's backends.
cc_library(
    name = "dispatch",
    srcs = glob([
        "**/*.c",
        "**/*.h",
    ]),
    linkstatic = True,
    deps = [
        "//runtime/harness",
        "//tracer/abi",
        "@deps//:cuda_headers",
    ],
)

cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//analyzer/dispatch:__pkg__"],
)

filegroup(
    name = "sources",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//analyzer/build:__pkg__"],
)
