"""Compiles .cu files with nvcc, and wraps the objects in a cc_library."""

load("@cuda//:config.bzl", "COMPATIBLE", "NVCC")

_FLAGS = [
    "-ccbin g++",  # nvcc 13.0 refuses clang 21
    "-O3 -std=c++17 -I. -Werror all-warnings",
    "-gencode arch=compute_75,code=[compute_75,sm_90]",  # the driver compiles the first for any other card
    "-Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics",  # so that no C++ runtime is needed
    "-Xcompiler -Wall,-Wextra,-Wconversion,-Werror",
]

def _built_once(ctx):
    return DefaultInfo(files = depset(ctx.files.srcs))

# nvcc ignores a configuration's flags, so the sanitized build can share the release build's objects.
built_once = rule(_built_once, attrs = {"srcs": attr.label_list(allow_files = True, cfg = "exec")})

def cuda_library(name, srcs, hdrs):
    """Defines a cc_library `name`, which is skipped where there is no toolkit."""
    for src in srcs:
        native.genrule(
            name = src + "_object",
            srcs = [src] + hdrs,
            outs = [src + ".pic.o"],
            cmd = "'%s' %s -c $(location %s) -o $@" % (NVCC, " ".join(_FLAGS), src),
            target_compatible_with = COMPATIBLE,
            tags = ["manual"],
        )
    built_once(
        name = name + "_objects",
        srcs = [src + ".pic.o" for src in srcs],
    )
    native.cc_library(
        name = name,
        srcs = [name + "_objects"],
        linkstatic = True,
        deps = ["@cuda//:libraries"],
    )
