load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/gate",
        "analyzer/plan",
        "analyzer/prove",
        "analyzer/report",
        "cli",
    ],
    deps = [
        "//analyzer/instrument",
        "//analyzer/source",
        "//base",
        "//tracer/abi",
        "@deps//:yaml",
    ],
)
