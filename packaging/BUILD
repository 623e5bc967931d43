filegroup(
    name = "packaging",
    srcs = glob(["**"]),
    visibility = ["//tests:__pkg__"],
)
