"""Stand-in for bazel_skylib: lets Bazel's bundled rules_java load."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
