load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//analyzer/plan:__pkg__", "//analyzer/repro:__pkg__", "//cli:__pkg__", "//tests:__subpackages__"])

cc_library(
    name = "report",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        ":page_files",
        "//analyzer/lint:rules",
        "//analyzer/prove",
        "//analyzer/source",
        "//base",
        "//base:json",
    ],
)

embedded_files(
    name = "page_files",
    srcs = glob(["page/*"]),
    table = "sp_page_files",
)
