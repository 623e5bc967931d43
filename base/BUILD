cc_library(
    name = "base",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
)
