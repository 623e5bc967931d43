load("//bazel:folder.bzl", "c_folder")

c_folder(
    linkopts = ["-ldl"],
    users = [
        "analyzer/build",
        "analyzer/config",
        "analyzer/explain",
        "analyzer/gate",
        "analyzer/lint",
        "analyzer/report",
        "analyzer/solve",
        "cli",
        "profiles",
    ],
    deps = [
        "//base",
        "//base:json",
        "//rules",
        "@deps//:libclang",
        "@deps//:llvm_c",
    ],
)
