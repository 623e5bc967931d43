load("//bazel:folder.bzl", "c_folder")

c_folder(
    linkopts = ["-lm"],
    users = [
        "analyzer/solve",
        "tracer/abi",
    ],
    deps = [],
)
