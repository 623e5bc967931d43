load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/capture",
        "analyzer/explain",
        "analyzer/gate",
        "analyzer/lint",
        "analyzer/prove",
        "analyzer/report",
        "analyzer/run",
    ],
    deps = [
        "//base",
        "//base:json",
        "//rules",
    ],
)
