"""Finds the CUDA toolkit, if there is one: under CUDA_HOME, else in /usr/local/cuda."""

_BUILD = """
cc_library(
    name = "libraries",
    hdrs = glob(["include/**"], allow_empty = True),
    includes = ["include"],
    linkopts = {linkopts},
    target_compatible_with = {compatible},
    visibility = ["//visibility:public"],
)
"""

def _cuda_repository_impl(ctx):
    home = ctx.getenv("CUDA_HOME") or "/usr/local/cuda"
    found = ctx.path(home + "/bin/nvcc").exists
    if found:
        ctx.symlink(home + "/include", "include")
    lib = home + "/lib64"
    compatible = repr([] if found else ["@platforms//:incompatible"])
    linkopts = ["-L" + lib, "-Wl,-rpath," + lib, "-lcublas", "-lcudart"]
    ctx.file("BUILD", _BUILD.format(linkopts = repr(linkopts), compatible = compatible))
    ctx.file("config.bzl", "FOUND = %r\nNVCC = %r\nCOMPATIBLE = %s\n" % (found, home + "/bin/nvcc", compatible))

cuda_repository = repository_rule(
    implementation = _cuda_repository_impl,
    configure = True,
    local = True,
)
