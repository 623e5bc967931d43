package(default_visibility = ["//visibility:public"])

exports_files(["preload/forward.h"])

filegroup(
    name = "headers",
    srcs = glob(["include/*.h"]),
)

# How ranges, points, backends, tallies and captures are written. The analyzer shares it.
cc_library(
    name = "settings",
    srcs = [
        "domain.c",
        "tally.c",
        "target.c",
    ],
    hdrs = [
        "capture/format.h",
        "domain.h",
        "graph_hooks.h",
        "native.h",
        "tally.h",
        "target.h",
    ],
    deps = ["//rules"],
)

cc_library(
    name = "capture_reader",
    srcs = ["capture/read.c"],
    hdrs = ["capture/read.h"],
    deps = [
        ":settings",
        "//base:json",
    ],
)

cc_library(
    name = "capture_writer",
    srcs = ["capture/write.c"],
    hdrs = ["capture/write.h"],
    deps = [
        ":settings",
        "//base:json",
        "@deps//:ggml_headers",
    ],
)

cc_library(
    name = "describe",
    srcs = ["describe.c"],
    hdrs = ["describe.h"],
    deps = [
        "//base",
        "//rules",
    ],
)

cc_library(
    name = "probe",
    srcs = ["probe.c"],
    hdrs = ["probe.h"],
    deps = ["@deps//:ggml_headers"],
)

cc_library(
    name = "adapter",
    srcs = [
        "adapter.c",
        "call.c",
    ],
    hdrs = [
        "adapter.h",
        "call.h",
    ],
    deps = [
        "//rules",
        "@deps//:ggml_headers",
    ],
)

cc_library(
    name = "interfaces",
    hdrs = [
        "graph.h",
        "harness/fatal.h",
        "harness/guarded.h",
        "hook.h",
        "host.h",
        "point.h",
        ":headers",
    ],
    includes = ["include"],
    deps = [
        ":adapter",
        ":settings",
    ],
)

# Only so that the compiler's warnings apply to them: the analyzer compiles one with each harness.
cc_library(
    name = "replay_check",
    srcs = glob(["harness/*.c"]) + [
        "capture/witness.c",
        "replay.c",
    ],
    linkstatic = True,
    deps = [
        ":capture_writer",
        ":interfaces",
    ],
)

cc_binary(
    name = "list_constructors",
    srcs = ["list_constructors.c"],
    deps = ["//rules"],
)

genrule(
    name = "constructors",
    outs = ["constructors.def"],
    cmd = "$(location :list_constructors) >$@",
    tools = [":list_constructors"],
)

cc_library(
    name = "constructors_table",
    textual_hdrs = ["constructors.def"],
)

# Preloaded into a program, or linked with a harness ahead of ggml.
cc_binary(
    name = "libshapeproof.so",
    srcs = glob([
        "preload/*.c",
        "preload/*.h",
        "watch/*",
    ]) + [
        "graph.c",
        "graph_hooks.c",
        "point.c",
    ],
    additional_linker_inputs = ["preload/exports.map"],
    copts = ["-fexceptions"],
    linkopts = [
        "-Wl,--version-script=$(location preload/exports.map)",
        "-Wl,-soname,libshapeproof.so",
        "-Wl,-z,defs",
    ],
    linkshared = True,
    local_defines = ["SP_PRELOAD"],
    deps = [
        ":capture_writer",
        ":constructors_table",
        ":describe",
        ":interfaces",
        ":probe",
        "//base",
        "//base:json",
    ],
)

# One archive, for a program that links ggml statically and calls sp_check_graph.
cc_library(
    name = "shapeproof_check",
    srcs = glob(["watch/*"]) + [
        "adapter.c",
        "adapter.h",
        "capture/format.h",
        "capture/write.c",
        "capture/write.h",
        "describe.c",
        "describe.h",
        "native.h",
        "probe.c",
        "probe.h",
        "tally.c",
        "tally.h",
        "target.c",
        "target.h",
        "//base:code",
        "//rules:code",
    ],
    hdrs = ["include/shapeproof_check.h"],
    includes = ["include"],
    linkstatic = True,
    textual_hdrs = ["//rules:rules.def"],
    deps = [
        "@deps//:ggml_headers",
        "@deps//:jansson",
    ],
)

filegroup(
    name = "sources",
    srcs = glob([
        "*.c",
        "*.h",
        "capture/format.h",
        "capture/w*",
        "harness/*",
        "include/*.h",
    ]),
    visibility = ["//analyzer/trace:__pkg__"],
)
