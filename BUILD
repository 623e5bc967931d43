filegroup(
    name = "docs",
    srcs = glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)
