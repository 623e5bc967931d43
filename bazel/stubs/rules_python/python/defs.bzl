"""Stand-in for rules_python: lets @bazel_tools load; no Python is built."""

def _nothing(name, **_kwargs):
    native.filegroup(name = name)

py_binary = _nothing
py_library = _nothing
py_test = _nothing
py_runtime_pair = _nothing
