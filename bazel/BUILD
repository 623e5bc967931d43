filegroup(
    name = "for_other_workspaces",
    srcs = ["defs.bzl"],
    visibility = ["//tests:__pkg__"],
)
