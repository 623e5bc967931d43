load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/dispatch",
        "analyzer/explain",
        "analyzer/plan",
    ],
    deps = [
        "//analyzer/config",
        "//analyzer/result",
        "//analyzer/run",
        "//analyzer/solve",
    ],
)
