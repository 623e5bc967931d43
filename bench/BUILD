cc_binary(
    name = "gpu_speed",
    srcs = [
        "ggml_replay.c",
        "ggml_replay.h",
        "gpu_speed.c",
    ],
    deps = [
        "//runtime/exec",
        "//runtime/exec:gpu_cuda",
    ],
)
