load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//analyzer/plan:__pkg__"])

cc_library(
    name = "profiles",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        ":files",
        "//analyzer/config",
        "//analyzer/source",
    ],
)

embedded_files(
    name = "files",
    srcs = glob(["*/*"]),
    table = "sp_profile_files",
)
