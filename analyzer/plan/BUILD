load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/repro",
        "cli",
        "profiles",
    ],
    deps = [
        "//analyzer/amend",
        "//analyzer/build",
        "//analyzer/capture",
        "//analyzer/config",
        "//analyzer/dispatch",
        "//analyzer/explain",
        "//analyzer/gate",
        "//analyzer/lint",
        "//analyzer/prove",
        "//analyzer/report",
    ],
)
