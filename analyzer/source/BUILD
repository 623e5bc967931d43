package(default_visibility = ["//analyzer:__subpackages__", "//tests:__subpackages__", "//profiles:__pkg__", "//cli:__pkg__"])

cc_library(
    name = "source",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-ldl"],
    deps = [
        "//base",
        "//base:json",
        "//rules",
        "@deps//:libclang",
        "@deps//:llvm_c",
    ],
)
