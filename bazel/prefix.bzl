"""Exposes the C libraries of a conda prefix as cc_library targets."""

# target: (prefixes of entries in include/, libraries in lib/)
_LIBRARIES = {
    "cmocka": (["cmocka"], ["cmocka"]),
    "ggml": (["ggml", "gguf"], ["ggml-base", "ggml-cpu"]),
    "ggml_base": (["ggml", "gguf"], ["ggml-base"]),
    "ggml_headers": (["ggml", "gguf"], []),
    "jansson": (["jansson"], ["jansson"]),
    "libclang": (["clang-c"], ["clang"]),
    "llvm_c": (["llvm-c", "llvm/Config"], ["LLVM"]),
    "yaml": (["yaml.h"], ["yaml"]),
    "z3": (["z3"], ["z3"]),
}

_TARGET = """
cc_library(
    name = "{name}",
    hdrs = glob(["{name}/include/**"]),
    includes = ["{name}/include"],
    linkopts = {linkopts},
)
"""

def _prefix_repository_impl(ctx):
    prefix = ctx.getenv("CONDA_PREFIX")
    if not prefix:
        fail("run Bazel through ./dev, which sets up the toolchain")
    lib = prefix + "/lib"
    build = 'package(default_visibility = ["//visibility:public"])\n'
    for name, (headers, libraries) in _LIBRARIES.items():
        for library in libraries:
            if not ctx.path("%s/lib%s.so" % (lib, library)).exists:
                fail("lib%s.so is missing from %s" % (library, lib))
        for header in headers:
            folder, _, stem = ("include/" + header).rpartition("/")
            for entry in ctx.path(prefix + "/" + folder).readdir():
                if entry.basename.startswith(stem):
                    ctx.symlink(entry, "%s/%s/%s" % (name, folder, entry.basename))
        linkopts = ["-L" + lib, "-Wl,-rpath," + lib] + ["-l" + l for l in libraries]
        build += _TARGET.format(name = name, linkopts = repr(linkopts))
    ctx.symlink(prefix + "/targets/x86_64-linux/include", "cuda_headers/include")
    build += _TARGET.format(name = "cuda_headers", linkopts = "[]")
    ctx.file("BUILD", build)
    ctx.file("paths.bzl", "PREFIX = %r\n" % prefix)

prefix_repository = repository_rule(
    implementation = _prefix_repository_impl,
    configure = True,
    local = True,
)
