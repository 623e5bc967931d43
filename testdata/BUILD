filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//tests:__subpackages__"],
)
