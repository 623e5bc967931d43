load("//bazel:embed.bzl", "embedded_files")
load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = [
        "analyzer/plan",
        "analyzer/repro",
        "cli",
    ],
    deps = [
        ":page_files",
        "//analyzer/config",
        "//analyzer/lint:rules",
        "//analyzer/result",
        "//analyzer/source",
    ],
)

embedded_files(
    name = "page_files",
    srcs = glob(["page/*"]),
    table = "sp_page_files",
)
