load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/explain",
        "analyzer/prove",
    ],
    deps = [
        "//analyzer/build",
        "//analyzer/result",
        "//base",
        "//runtime/settings",
        "//tracer/abi",
        "@deps//:llvm_c",
    ],
)
