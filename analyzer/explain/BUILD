load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = ["analyzer/plan"],
    deps = [
        "//analyzer/prove",
        "//analyzer/result",
        "//analyzer/run",
        "//analyzer/solve",
    ],
)
