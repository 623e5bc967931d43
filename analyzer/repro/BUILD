load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//cli:__pkg__"])

cc_library(
    name = "repro",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        ":templates",
        "//analyzer/gate",
        "//analyzer/lint:rules",
        "//analyzer/plan",
        "//analyzer/report",
        "//base",
    ],
)

embedded_files(
    name = "templates",
    srcs = glob(["templates/*"]),
    table = "sp_repro_templates",
)
