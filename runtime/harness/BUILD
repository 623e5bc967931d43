load("//bazel:folder.bzl", "c_folder")

c_folder(
    linkstatic = True,
    users = [
        "dispatch",
        "runtime/replay",
        "tracer",
    ],
    deps = [
        "//runtime/ggml",
        "//runtime/include",
        "//runtime/settings",
    ],
)

exports_files(
    glob(["*.c", "*.h"]),
    visibility = ["//runtime:__pkg__"],
)
