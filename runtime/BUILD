# The two libraries for running programs. Both have watch/, and only the first has preload/.
package(default_visibility = ["//visibility:public"])

exports_files(["preload/forward.h"])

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
        "//runtime/harness:building.c",
        "//runtime/harness:building.h",
        "//runtime/harness:expectations.c",
        "//runtime/harness:expectations.h",
        "//runtime/harness:graph_hooks.c",
        "//runtime/harness:host.h",
        "//runtime/harness:placement.c",
        "//runtime/harness:same_graph.c",
        "//runtime/harness:written.c",
        "//runtime/replay:point.c",
        "//runtime/replay:point.h",
        "//runtime/replay:wanted_node.c",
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
        ":constructors_table",
        "//runtime/capture:write",
        "//runtime/ggml",
        "//runtime/include",
    ],
)

# One archive, for a program that links ggml statically and calls sp_check_graph.
cc_library(
    name = "shapeproof_check",
    srcs = glob(["watch/*"]) + [
        "//base:sources",
        "//rules:code",
        "//runtime/capture:sources",
        "//runtime/ggml:sources",
        "//runtime/settings:sources",
    ],
    linkstatic = True,
    textual_hdrs = ["//rules:tables"],
    deps = [
        "//runtime/include",
        "@deps//:ggml_headers",
        "@deps//:jansson",
    ],
)
