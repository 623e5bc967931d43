load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = ["analyzer/plan"],
    deps = [
        "//analyzer/result",
        "//runtime/capture:read",
    ],
)
