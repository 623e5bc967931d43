load("//bazel:embed.bzl", "embedded_files")
load("//bazel:folder.bzl", "c_folder")

c_folder(
    exclude = [
        "shared/**",
        "*/harness/**",
        "*/server/**",
    ],
    users = ["cli"],
    deps = [
        ":files",
        "//analyzer/plan",
        "//analyzer/source",
    ],
)

embedded_files(
    name = "files",
    srcs = glob([
        "*/*.yaml",
        "shared/*",
        "*/harness/**",
        "*/server/**",
    ]),
    table = "sp_profile_files",
)

filegroup(
    name = "llama_harness",
    srcs = glob([
        "llama_cpp/harness/*",
        "shared/*",
        "llama_cpp/profile.yaml",
        "llama_cpp/server/*",
    ]),
    visibility = ["//tests:__pkg__"],
)
