load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/plan",
        "analyzer/repro",
    ],
    deps = [
        "//analyzer/config",
        "//analyzer/result",
        "//analyzer/solve",
        "//analyzer/source",
    ],
)
