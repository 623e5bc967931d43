"""A folder of C files as one library."""

def c_folder(deps, users, exclude = [], **attributes):
    """Defines a library named for the folder, and `sources`, its files. Only the packages in `users` see them."""
    visibility = ["//%s:__pkg__" % user for user in users] + ["//tests:__subpackages__", "//bench:__pkg__"]
    native.cc_library(
        name = native.package_name().split("/")[-1],
        srcs = native.glob(["**/*.c"], exclude = exclude, allow_empty = True),
        hdrs = native.glob(["**/*.h"], exclude = exclude),
        textual_hdrs = native.glob(["*.def"], allow_empty = True),
        visibility = visibility,
        deps = deps,
        **attributes
    )
    native.filegroup(
        name = "sources",
        srcs = native.glob(["**/*.c", "**/*.h", "*.def"], allow_empty = True),
        visibility = visibility + ["//analyzer/build:__pkg__", "//runtime:__pkg__"],
    )
