"""shapeproof_test, for other workspaces. docs/ci.md says how to use it."""

_ROOT = "shapeproof_root"
_SOURCE_TYPES = ["c", "cc", "cpp", "cxx"]

# Bazel must see the program to notice a new one, and it must run where it is installed to find its compiler.
_SCRIPT = """#!/bin/sh
set -eu
cd "$TEST_SRCDIR/{root}"
cmp -s {seen} {installed} || {{ echo "this machine lacks the shapeproof that Bazel saw at" {installed} >&2; exit 2; }}
if [ -n "${{TEST_TOTAL_SHARDS:-}}" ]; then
    touch "$TEST_SHARD_STATUS_FILE"
    set -- --shard "$((TEST_SHARD_INDEX + 1))/$TEST_TOTAL_SHARDS" "$@"
fi
SHAPEPROOF_CACHE=${{SHAPEPROOF_CACHE:-$TEST_TMPDIR}} exec {installed} check {words} "$@"
"""

_UnitsInfo = provider("The C and C++ files under a target, as entries of a compile database.", fields = ["entries", "files"])

def _quoted(word):
    """Takes and returns a string."""
    return "'" + word.replace("'", "'\\''") + "'"

def _units(ctx, attributes, sources, context):
    """Returns the _UnitsInfo of a rule, from its attributes, its Files and its CompilationContext."""
    cpp = ctx.fragments.cpp
    flags = ["-D" + name for name in context.defines.to_list() + context.local_defines.to_list()]
    for flag, folders in {
        "-I": context.includes,
        "-idirafter": context.external_includes,
        "-iquote": context.quote_includes,
        "-isystem": context.system_includes,
    }.items():
        flags += [flag + folder for folder in folders.to_list()]
    entries = []
    for source in sources:
        if source.extension in _SOURCE_TYPES:
            is_c = source.extension == "c"
            own = getattr(attributes, "copts", []) + getattr(attributes, "conlyopts" if is_c else "cxxopts", [])
            words = [word for option in own for word in ctx.tokenize(ctx.expand_make_variables("copts", option, {}))]
            arguments = ["cc" if is_c else "c++"] + flags + cpp.copts + (cpp.conlyopts if is_c else cpp.cxxopts) + words
            entries.append(json.encode({"arguments": arguments + ["-c", source.path], "directory": ".", "file": source.path}))
    below = [dep[_UnitsInfo] for name in ["deps", "implementation_deps"] for dep in getattr(attributes, name, []) if _UnitsInfo in dep]
    return _UnitsInfo(
        entries = depset(entries, transitive = [info.entries for info in below]),
        files = depset(sources, transitive = [context.headers] + [info.files for info in below]),
    )

def _units_aspect_impl(target, ctx):
    """Takes a Target and an aspect's context, and returns providers."""
    private = [dep[CcInfo].compilation_context for dep in getattr(ctx.rule.attr, "implementation_deps", [])]
    context = target[CcInfo].compilation_context
    own = cc_common.create_compilation_context(defines = context.local_defines)
    merged = cc_common.merge_compilation_contexts(compilation_contexts = [context, own] + private)
    return [_units(ctx, ctx.rule.attr, getattr(ctx.rule.files, "srcs", []), merged)]

_units_aspect = aspect(
    implementation = _units_aspect_impl,
    attr_aspects = ["deps", "implementation_deps"],
    fragments = ["cpp"],
    required_providers = [CcInfo],
)

_ProgramInfo = provider("An installed shapeproof.", fields = ["file", "path"])

def _shapeproof_test_impl(ctx):
    """Takes a rule's context, and returns providers."""
    context = cc_common.merge_compilation_contexts(compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps] + [
        cc_common.create_compilation_context(quote_includes = depset(["."])),
    ])
    units = _units(ctx, ctx.attr, ctx.files.srcs, context)
    database = ctx.actions.declare_file(ctx.label.name + ".compile_commands.json")
    ctx.actions.write(database, "[%s]\n" % ",\n".join(units.entries.to_list()))

    program = ctx.attr.program[_ProgramInfo]
    words = ["-p", "."] + ["./" + source.path for source in ctx.files.srcs if source.extension in _SOURCE_TYPES]
    words += ["--config", ctx.file.config.path] if ctx.file.config else []
    words += ["--baseline", ctx.file.baseline.path] if ctx.file.baseline else ["--no-baseline"]
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, _SCRIPT.format(
        root = _ROOT,
        seen = _quoted(program.file.path),
        installed = _quoted(program.path),
        words = " ".join([_quoted(word) for word in words]),
    ), is_executable = True)

    # Laid out as the compiler sees them, so that the flags need no rewriting.
    files = units.files.to_list() + ctx.files.config + ctx.files.baseline + ctx.files.data + [program.file]
    links = {_ROOT + "/" + file.path: file for file in files}
    links[_ROOT + "/compile_commands.json"] = database
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(root_symlinks = links))]

shapeproof_test = rule(
    implementation = _shapeproof_test_impl,
    doc = "Passes if `shapeproof check` does. `args` are its options, and `shard_count` spreads the work.",
    attrs = {
        "baseline": attr.label(allow_single_file = True),
        "config": attr.label(allow_single_file = True),
        "copts": attr.string_list(),
        "data": attr.label_list(allow_files = True),
        "deps": attr.label_list(providers = [CcInfo], aspects = [_units_aspect]),
        "program": attr.label(default = "@shapeproof_program", providers = [_ProgramInfo]),
        "srcs": attr.label_list(allow_files = True, doc = "The harness. Without one, the profile of `deps` applies."),
    },
    fragments = ["cpp"],
    test = True,
)

def _installed_program_impl(ctx):
    """Takes a rule's context, and returns providers."""
    return [_ProgramInfo(file = ctx.file.file, path = ctx.attr.path)]

installed_program = rule(
    implementation = _installed_program_impl,
    attrs = {"file": attr.label(allow_single_file = True), "path": attr.string()},
)

_BUILD = """load({defs}, "installed_program")

installed_program(name = "shapeproof_program", file = "shapeproof", path = {path}, visibility = ["//visibility:public"])
"""

def _shapeproof_program_impl(ctx):
    """Takes a repository rule's context."""
    ctx.getenv("PATH")
    path = ctx.path(ctx.attr.path) if ctx.attr.path else ctx.which("shapeproof")
    if not path or not path.exists:
        fail("there is no %s; install shapeproof, and put it on PATH or give its `path`" % (path or "shapeproof on PATH"))
    ctx.symlink(path, "shapeproof")
    ctx.file("BUILD", _BUILD.format(defs = repr(str(Label("//bazel:defs.bzl"))), path = repr(str(path))))

shapeproof_program = repository_rule(
    implementation = _shapeproof_program_impl,
    doc = "Finds the installed shapeproof. Name it shapeproof_program.",
    attrs = {"path": attr.string(doc = "Absolute. The default is the one on PATH.")},
    local = True,
)
