load("@deps//:paths.bzl", "PREFIX")

cc_library(
    name = "trial",
    testonly = True,
    srcs = [
        "trial.c",
        "//runtime:preload/forward.h",
    ],
    hdrs = ["trial.h"],
    deps = [
        "//base",
        "//runtime:adapter",
        "@deps//:ggml",
    ],
)

[cc_test(
    name = name,
    size = "medium",
    srcs = [
        name + ".c",
        "testing.h",
    ],
    deps = deps + [
        "//base",
        "@deps//:cmocka",
    ],
) for name, deps in {
    "contracts_test": [":trial"],
    "cpu_kernels_test": [
        ":trial",
        "//runtime:settings",
    ],
    "rules_test": [
        "//runtime:adapter",
        "@deps//:ggml",
    ],
    "terms_test": ["//analyzer/prove"],
}.items()]

# These run the program as its users do.
[sh_test(
    name = file.removesuffix(".py"),
    size = "medium",
    timeout = "long",
    srcs = ["python.sh"],
    args = ["$(location %s)" % file],
    data = [
        file,
        "model.py",
        "program.py",
        "//:docs",
        "//cli:shapeproof",
        "//runtime:libshapeproof.so",
        "//runtime:headers",
        ":archive",
        "//testdata",
    ],
    env = {"TOOLCHAIN": PREFIX},
) for file in glob(["*_test.py"])]

filegroup(
    name = "archive",
    srcs = ["//runtime:shapeproof_check"],
    output_group = "archive",
)
