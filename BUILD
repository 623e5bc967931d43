filegroup(
    name = "docs",
    srcs = glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)

filegroup(
    name = "hooks",
    srcs = [".pre-commit-hooks.yaml"],
    visibility = ["//tests:__pkg__"],
)
