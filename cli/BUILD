load("//bazel:embed.bzl", "embedded_files")

_OPTIONS = [
    "grammar.c",
    "grammar.h",
    "options.c",
    "options.h",
]

cc_library(
    name = "options",
    srcs = [file for file in _OPTIONS if file.endswith(".c")],
    hdrs = [file for file in _OPTIONS if file.endswith(".h")],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//analyzer/plan",
        "//profiles",
        "//runtime/exec:usage",
    ],
)

cc_binary(
    name = "shapeproof",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = _OPTIONS,
    ),
    visibility = ["//visibility:public"],
    deps = [
        ":demo_files",
        ":options",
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
