load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/dispatch",
        "analyzer/plan",
    ],
    deps = [
        "//analyzer/prove",
        "//analyzer/result",
        "//analyzer/run",
        "//analyzer/solve",
        "//analyzer/source",
    ],
)
