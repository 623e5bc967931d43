package(default_visibility = ["//analyzer:__subpackages__", "//tests:__subpackages__"])

cc_library(
    name = "instrument",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-lstdc++"],  # for its demangler
    deps = [
        "//analyzer/term",
        "//analyzer/trace:protocol",
        "//base",
        "@deps//:llvm_c",
    ],
)

filegroup(
    name = "sources",
    srcs = glob(["*.c", "*.h"]),
    visibility = ["//analyzer/trace:__pkg__"],
)
