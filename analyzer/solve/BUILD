load("//bazel:folder.bzl", "c_folder")

c_folder(
    linkopts = ["-lm"],
    users = [
        "analyzer/explain",
        "analyzer/gate",
        "analyzer/axes",
        "analyzer/prove",
    ],
    deps = [
        "//analyzer/source",
        "//base:json",
        "//runtime/settings",
        "//term",
        "//tracer/abi",
        "@deps//:z3",
    ],
)
