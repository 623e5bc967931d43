load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//analyzer/plan:__pkg__", "//tests:__pkg__"])

cc_library(
    name = "profiles",
    srcs = glob(["*.c", "*/*.c"]),
    hdrs = glob(["*.h", "*/*.h"]),
    deps = [
        ":files",
        "//analyzer/config",
        "//analyzer/source",
    ],
)

embedded_files(
    name = "files",
    srcs = glob(["*/*.yaml", "*/harness/**"]),
    table = "sp_profile_files",
)

filegroup(
    name = "llama_harness",
    srcs = glob(["llama_cpp/harness/*"]),
)
