load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = ["analyzer/amend"],
    deps = ["//analyzer/solve"],
)
