#include "analyzer/plan/selection.h"

#include "analyzer/plan/reuse.h"
#include "analyzer/source/edits.h"
#include "base/file.h"
#include "rules/history.h"

// They are not compiled for a trace, and yet decide what it does or how it is judged.
static struct sp_strings other_inputs(const struct sp_plan * plan) {
    const char *baseline = plan->request->gate.baseline,
               *names[] = {plan->config_path, plan->database.path, plan->model.source.file,
                           baseline ? baseline : SP_BASELINE_FILE};
    struct sp_strings inputs = sp_reuse_files_read(plan);
    for (size_t i = 0; i < SP_COUNT(names); i++) {
        if (names[i]) {
            SP_PUSH(&inputs, sp_path_resolve(sp_path_resolve(".", "."), names[i]));
        }
    }
    for (size_t i = 0; plan->recipe.ggml.folder && i < SP_N_CHANGES; i++) {
        SP_PUSH(&inputs, sp_format("%s/%s", plan->recipe.ggml.folder, sp_changes[i].file));
    }
    sp_strings_extend(&inputs, &plan->recipe.link_flags);
    return inputs;
}

// git names a submodule for all that changed in it.
static bool is_or_holds_one(const char * path, const struct sp_strings * files) {
    bool found = false;
    for (size_t i = 0; !found && i < files->count; i++) {
        found = sp_equal(files->items[i], path) || sp_path_under(files->items[i], path);
    }
    return found;
}

// A file of the build system may change the flags of the sources below it.
static bool builds_one(const char * path, const struct sp_strings * sources) {
    return sp_strings_match(SP_STRINGS("*/CMakeLists.txt", "*/Makefile", "*/meson.build", "*/BUILD", "*/BUILD.bazel"),
                            path) &&
           is_or_holds_one(sp_path_parent(path), sources);
}

static bool check_database(const struct sp_plan * plan, const struct sp_strings * changed,
                           const struct sp_strings * sources, struct sp_error * error) {
    for (size_t i = 0; i < changed->count; i++) {
        const char * file = changed->items[i];
        if ((sp_is_c_source(file) || sp_is_cpp_source(file)) && sp_strings_match(&plan->config.sources, file) &&
            !sp_strings_match(&plan->config.exclude, file) && sp_file_exists(file) &&
            !sp_strings_contain(sources, file)) {
            return sp_fail(error,
                           "%s is not in %s, so it cannot be checked; generate the database again, as by running cmake",
                           sp_path_shorten(file, plan->root), plan->database.path);
        }
    }
    return true;
}

bool sp_selection_make(const struct sp_plan * plan, struct sp_selection * selection, struct sp_error * error) {
    const struct sp_profile * profile = plan->model.profile;
    struct sp_edits edits = {0};
    struct sp_strings sources = {0}, others = other_inputs(plan);
    if (!sp_edits_read(plan->root, plan->request->changed, &edits, error)) {
        return false;
    }
    if (!edits.files.count && !edits.untracked.count) {
        return true;
    }
    if (!sp_program_list_sources(&plan->recipe, &sources, error) ||
        !check_database(plan, &edits.files, &sources, error)) {
        return false;
    }
    for (size_t i = 0; i < edits.files.count + edits.untracked.count; i++) {
        bool is_tracked = i < edits.files.count;
        const char * file = is_tracked ? edits.files.items[i] : edits.untracked.items[i - edits.files.count];
        // What is untracked stays so from commit to commit. Only a new source file is taken for a part of this one.
        bool matters =
            is_tracked ? is_or_holds_one(file, &sources) || is_or_holds_one(file, &others) || builds_one(file, &sources)
                       : sp_strings_contain(&sources, file) &&
                             !(plan->database.path && sp_path_under(file, sp_path_parent(plan->database.path)) &&
                               !sp_equal(sp_path_parent(plan->database.path), plan->root));
        if (matters) {
            SP_PUSH(&selection->files, file);
            selection->is_shared |= !profile || !profile->architectures_of ||
                                    !profile->architectures_of(plan->root, file, &selection->subjects);
        }
    }
    if (selection->is_shared && profile && profile->architectures_named) {
        const char * patch = sp_edits_patch(&edits, error);
        struct sp_strings named = profile->architectures_named(plan->root, patch ? patch : "");
        for (size_t i = 0; i < named.count; i++) {
            sp_strings_add_once(&selection->subjects, named.items[i]);
        }
    }
    selection->budget = plan->request->budget > 0 ? plan->request->budget : profile ? SP_DEFAULT_BUDGET : 0;
    return !error->message;
}
