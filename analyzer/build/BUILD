load("//bazel:embed.bzl", "embedded_files")
load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/dispatch",
        "analyzer/plan",
        "analyzer/run",
    ],
    deps = [
        ":support_files",
        "//analyzer/instrument",
        "//analyzer/source",
        "//base",
        "//runtime/settings",
        "//tracer/abi",
    ],
)

# What is linked into a checked program travels as source, since much of it is compiled against the user's ggml.
embedded_files(
    name = "support_files",
    srcs = [
        "//analyzer/dispatch:rewriter",
        "//analyzer/instrument:sources",
        "//base:sources",
        "//dispatch:sources",
        "//rules:sources",
        "//runtime/capture:sources",
        "//runtime/ggml:sources",
        "//runtime/harness:sources",
        "//runtime/include:sources",
        "//runtime/replay:sources",
        "//runtime/settings:sources",
        "//term:sources",
        "//tracer/abi:sources",
        "//tracer:sources",
    ],
    table = "sp_support_files",
)
