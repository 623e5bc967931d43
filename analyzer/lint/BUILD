load("//bazel:folder.bzl", "c_folder")

c_folder(
    exclude = ["rules.*"],
    users = ["analyzer/plan"],
    deps = [
        ":rules",
        "//analyzer/result",
        "//analyzer/source",
        "@deps//:libclang",
    ],
)

cc_library(
    name = "rules",
    srcs = ["rules.c"],
    hdrs = ["rules.h"],
    visibility = [
        "//analyzer/report:__pkg__",
        "//analyzer/repro:__pkg__",
        "//cli:__pkg__",
    ],
    deps = [
        "//base",
        "//rules",
    ],
)
