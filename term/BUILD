load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/solve",
        "tracer/abi",
    ],
    deps = [],
)
