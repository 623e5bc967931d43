package(default_visibility = ["//visibility:public"])

exports_files(glob(["*.h"]))

cc_library(
    name = "include",
    hdrs = glob(["*.h"]),
    includes = ["."],
)

filegroup(
    name = "sources",
    srcs = glob(["*.h"]),
)
