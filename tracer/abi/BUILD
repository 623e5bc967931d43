load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/build",
        "analyzer/config",
        "analyzer/instrument",
        "analyzer/run",
        "analyzer/solve",
        "dispatch",
        "tracer",
    ],
    deps = [
        "//rules",
        "//term",
    ],
)
