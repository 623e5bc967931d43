load("@cuda//:config.bzl", "FOUND")

package(default_visibility = [
    "//bench:__pkg__",
    "//tests:__subpackages__",
])

exports_files([
    "gpu_cuda.c",
    "main.c",
])

cc_library(
    name = "usage",
    hdrs = ["usage.h"],
    visibility = ["//cli:__pkg__"],
)

cc_library(
    name = "gpu_interface",
    hdrs = ["gpu.h"],
    deps = ["//runtime/exec/plan"],
)

cc_library(
    name = "gpu_cuda",
    srcs = ["gpu_cuda.c"],
    linkstatic = True,
    deps = [
        ":gpu_interface",
        "//kernels",
    ],
)

cc_library(
    name = "gpu_absent",
    srcs = ["gpu_absent.c"],
    linkstatic = True,
    deps = [":gpu_interface"],
)

alias(
    name = "gpu",
    actual = ":gpu_cuda" if FOUND else ":gpu_absent",
)

# It needs one of the GPUs above, or the tests' emulated one.
cc_library(
    name = "exec",
    srcs = glob(
        ["*.c"],
        exclude = [
            "gpu_*.c",
            "main.c",
        ],
    ),
    hdrs = glob(["*.h"]),
    # So that LD_LIBRARY_PATH can name another ggml.
    linkopts = ["-Wl,--enable-new-dtags"],
    linkstatic = True,
    deps = [
        ":gpu_interface",
        "//runtime/capture:write",
        "//runtime/ggml",
        "//runtime/include",
        "@deps//:ggml_base",
    ],
    alwayslink = True,
)

cc_binary(
    name = "shapeproof-exec",
    srcs = ["main.c"],
    visibility = ["//visibility:public"],
    deps = [
        ":exec",
        ":gpu",
    ],
)

cc_binary(
    name = "libshapeproof_exec.so",
    additional_linker_inputs = ["exports.map"],
    linkopts = [
        "-Wl,--version-script=$(location exports.map)",
        "-Wl,-soname,libshapeproof_exec.so",
        "-Wl,-z,defs",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        ":exec",
        ":gpu",
    ],
)
