load("//bazel:embed.bzl", "embedded_files")
load("//bazel:folder.bzl", "c_folder")

c_folder(
    users = ["cli"],
    deps = [
        ":templates",
        "//analyzer/gate",
        "//analyzer/lint:rules",
        "//analyzer/plan",
        "//analyzer/report",
    ],
)

embedded_files(
    name = "templates",
    srcs = glob(["templates/*"]),
    table = "sp_repro_templates",
)
