load("//bazel:folder.bzl", "c_folder")

# Only so that the compiler's warnings apply: the analyzer compiles it with each harness.
c_folder(
    linkstatic = True,
    users = [],
    deps = [
        "//base",
        "//runtime/harness",
        "//tracer/abi",
    ],
)
