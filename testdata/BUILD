filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//tests:__pkg__"],
)
