package(
    default_testonly = True,
    default_visibility = ["//tests:__pkg__"],
)

# The executor's own code for the GPU, on an emulation of CUDA. A misaligned access traps, as it would on the card.
cc_library(
    name = "emulator",
    srcs = glob([
        "*.cpp",
        "include/*.h",
    ]) + ["//runtime/exec:gpu_cuda.c"],
    copts = [
        "-Itests/emulator/include",
        "-fsanitize=alignment",
        "-fsanitize-trap=alignment",
        "-fno-strict-aliasing",
        "-Wno-pass-failed",
    ],
    linkstatic = True,
    deps = [
        "//kernels:sources",
        "//runtime/exec:gpu_interface",
    ],
)

cc_binary(
    name = "shapeproof-exec",
    srcs = ["//runtime/exec:main.c"],
    deps = [
        ":emulator",
        "//runtime/exec",
    ],
)
