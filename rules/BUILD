exports_files(["rules.def"])

cc_library(
    name = "rules",
    srcs = glob(["**/*.c"]),
    hdrs = glob(["**/*.h"]),
    textual_hdrs = ["rules.def"],
    visibility = ["//visibility:public"],
)

filegroup(
    name = "sources",
    srcs = glob(["**/*.c", "**/*.h", "*.def"]),
    visibility = ["//analyzer/trace:__pkg__"],
)

filegroup(
    name = "code",
    srcs = glob([
        "**/*.c",
        "**/*.h",
    ]),
    visibility = ["//runtime:__pkg__"],
)
