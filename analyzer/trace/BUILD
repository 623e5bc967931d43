load("//bazel:embed.bzl", "embedded_files")

_PROTOCOL = [
    "api.h",
    "protocol.h",
]

cc_library(
    name = "protocol",
    hdrs = _PROTOCOL,
    visibility = ["//analyzer:__subpackages__"],
    deps = [
        "//analyzer/term",
        "//rules",
    ],
)

cc_library(
    name = "trace",
    srcs = glob(["*.c"]),
    hdrs = glob(
        ["*.h"],
        exclude = _PROTOCOL,
    ),
    visibility = ["//analyzer/prove:__pkg__"],
    deps = [
        ":protocol",
        ":support_files",
        "//analyzer/instrument",
        "//analyzer/source",
        "//base",
        "//runtime:settings",
        "@deps//:jansson",
        "@deps//:llvm_c",
    ],
)

# What is linked into a checked program. It travels as source, since much of it is compiled against the user's ggml.
embedded_files(
    name = "support_files",
    srcs = _PROTOCOL + glob(["*/*"]) + [
        "//analyzer/instrument:sources",
        "//analyzer/term:sources",
        "//base:code",
        "//rules:sources",
        "//runtime:sources",
    ],
    table = "sp_support_files",
)

# Only so that the compiler's warnings apply to it.
cc_library(
    name = "support_check",
    srcs = glob(["*/*"]),
    linkstatic = True,
    deps = [
        ":protocol",
        "//analyzer/instrument",
        "//base",
        "//runtime:interfaces",
    ],
)
