load("@deps//:paths.bzl", "PREFIX")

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
    "contracts_test": ["//runtime:adapter"],
    "rules_test": ["//runtime:adapter"],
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
        "program.py",
        "//:docs",
        "//rules:rules.def",
        "//cli:shapeproof",
        "//runtime:libshapeproof.so",
        "//runtime:include/shapeproof.h",
        "//testdata",
    ],
    env = {"TOOLCHAIN": PREFIX},
) for file in glob(["*_test.py"])]
