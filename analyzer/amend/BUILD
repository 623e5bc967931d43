load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = ["analyzer/plan"],
    deps = [
        "//analyzer/axes",
        "//analyzer/dispatch",
    ],
)
