load("//bazel:folder.bzl", "c_folder")

# Only so that the compiler's warnings apply: the analyzer compiles it with each harness.
c_folder(
    linkstatic = True,
    users = ["runtime"],
    deps = [
        "//runtime/capture:write",
        "//runtime/harness",
    ],
)

exports_files(
    glob(["*.c", "*.h"]),
    visibility = ["//runtime:__pkg__"],
)
