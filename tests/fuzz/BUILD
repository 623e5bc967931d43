# As tests, these try a few thousand seeded changes to the samples. `./dev fuzz` adds guidance by coverage.
[cc_test(
    name = name + "_test",
    size = "medium",
    srcs = [
        name + ".c",
        "input.h",
    ],
    args = [
        "-seed=1",
        "-runs=3000",
        "-max_len=16384",
        "-verbosity=0",
        "-seed_inputs=testdata/" + sample,
    ],
    copts = ["-fsanitize=fuzzer"],
    data = ["//testdata"],
    linkopts = ["-fsanitize=fuzzer"],
    linkstatic = True,
    deps = deps + ["//base"],
) for name, sample, deps in [
    ("baseline", "baselines/every_term.json", ["//analyzer/gate"]),
    ("capture", "captures/version_1.json", [
        "//analyzer/capture",
        "//analyzer/report",
    ]),
    ("config", "configs/version_1.yaml", ["//analyzer/config"]),
    ("range", "ranges/mixed.txt", ["//runtime/settings"]),
]]
