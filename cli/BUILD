load("//bazel:embed.bzl", "embedded_files")

cc_binary(
    name = "shapeproof",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//visibility:public"],
    deps = [
        ":demo_files",
        ":runtime_files",
        ":starter_files",
        "//analyzer/config",
        "//analyzer/lint:rules",
        "//analyzer/plan",
        "//analyzer/report",
        "//analyzer/repro",
        "//analyzer/source",
        "//runtime/exec:usage",
        "@deps//:jansson",
    ],
)

embedded_files(
    name = "demo_files",
    srcs = [
        "demo/.shapeproof.yaml",
        "demo/pooling.c",
    ],
    table = "sp_demo_files",
)

embedded_files(
    name = "runtime_files",
    srcs = ["//runtime:libshapeproof.so"],
    table = "sp_runtime_files",
)

embedded_files(
    name = "starter_files",
    srcs = ["starter/shapes.c"],
    table = "sp_starter_files",
)
