workspace(name = "shapeproof")

# Bazel's own BUILD files load these; without the stand-ins it downloads them.
local_repository(
    name = "bazel_skylib",
    path = "bazel/stubs/bazel_skylib",
)

local_repository(
    name = "rules_cc",
    path = "bazel/stubs/rules_cc",
)

local_repository(
    name = "rules_license",
    path = "bazel/stubs/rules_license",
)

local_repository(
    name = "rules_python",
    path = "bazel/stubs/rules_python",
)

load("//bazel:cuda.bzl", "cuda_repository")
load("//bazel:prefix.bzl", "prefix_repository")

prefix_repository(name = "deps")

cuda_repository(name = "cuda")
