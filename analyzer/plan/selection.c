#include "analyzer/plan/selection.h"

#include <string.h>

#include "analyzer/plan/operations.h"
#include "analyzer/plan/stamp.h"
#include "analyzer/source/observer.h"
#include "base/file.h"
#include "tracer/abi/protocol.h"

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
                           sp_path_shorten(file, plan->title.root), plan->database.path);
        }
    }
    return true;
}

struct survey {
    const struct sp_plan * plan;
    const struct sp_edits * edits;
    struct sp_program_inputs inputs;
    json_t *now, *passed;            // stamps
    struct sp_strings paths, listed; // of the inputs, and the folders whose names count
};

static void list_paths(struct survey * survey) {
    const struct sp_plan * plan = survey->plan;
    const char * baseline = plan->request->gate.baseline ? plan->request->gate.baseline : SP_BASELINE_FILE;
    const struct sp_strings * named = SP_STRINGS(plan->database.path, plan->model.source.file, baseline);
    for (size_t i = 0; i < named->count; i++) {
        if (named->items[i]) {
            SP_PUSH(&survey->paths, sp_path_resolve(sp_path_resolve(".", "."), named->items[i]));
        }
    }
    for (void * at = json_object_iter(survey->now); at; at = json_object_iter_next(survey->now, at)) {
        const char * name = json_object_iter_key(at);
        struct sp_strings * list = *name == SP_LOOKUP_LISTING ? &survey->listed : &survey->paths;
        SP_PUSH(list, name + (*name != 0));
    }
    sp_strings_extend(&survey->paths, &survey->inputs.lookups);
    sp_strings_extend(&survey->paths, &plan->database.build_files);
}

static bool is_input(const struct survey * survey, const char * file) {
    // One that is gone may have been in a folder that is gone, in which a search now ends.
    bool is_below = false;
    for (size_t i = 0; i < survey->paths.count + survey->listed.count; i++) {
        const char * folder =
            i < survey->paths.count ? survey->paths.items[i] : survey->listed.items[i - survey->paths.count];
        is_below |= sp_path_under(file, folder) && (i >= survey->paths.count || !sp_file_exists(folder));
    }
    return is_below || is_or_holds_one(file, &survey->paths) || builds_one(file, &survey->inputs.sources);
}

static void select_file(const struct sp_plan * plan, const char * file, struct sp_selection * selection) {
    const struct sp_profile * profile = plan->model.profile;
    sp_strings_add_once(&selection->files, file);
    selection->is_shared |= !profile || !profile->architectures_of ||
                            !profile->architectures_of(plan->title.root, file, &selection->subjects);
}

// Returns a changed file that is not known to be an input, or NULL.
static const char * select_edits(const struct survey * survey, struct sp_selection * selection) {
    const struct sp_plan * plan = survey->plan;
    const char *build = plan->database.path ? sp_path_parent(plan->database.path) : NULL, *other = NULL;
    for (size_t i = 0; i < survey->edits->files.count; i++) {
        const char * file = survey->edits->files.items[i];
        if (is_input(survey, file)) {
            select_file(plan, file, selection);
        } else {
            other = file;
        }
    }
    // What is untracked stays so from commit to commit. Only a new source file is taken for a part of this one.
    for (size_t i = 0; i < survey->edits->untracked.count; i++) {
        const char * file = survey->edits->untracked.items[i];
        if (sp_path_under(file, build) && !sp_equal(build, plan->title.root)) {
            continue;
        }
        if (sp_strings_contain(&survey->inputs.sources, file)) {
            select_file(plan, file, selection);
        } else {
            other = file;
        }
    }
    return other;
}

// What `stamp` has, that git does not follow, and that `other` has otherwise or not at all.
static void select_differences(const struct survey * survey, json_t * stamp, const json_t * other,
                               struct sp_selection * selection) {
    for (void * at = json_object_iter(stamp); at; at = json_object_iter_next(stamp, at)) {
        const char *name = json_object_iter_key(at), *path = name + (*name != 0);
        const json_t *state = json_object_iter_value(at), *other_state = json_object_get(other, name);
        bool is_same = json_is_string(state) && json_equal(state, other_state);
        // A variable that only one program reads has no part in what made them differ.
        if (is_same || (*name == SP_INPUT_VARIABLE && !other_state) ||
            (*name == SP_LOOKUP_PATH && sp_edits_track(survey->edits, path))) {
            continue;
        }
        if (*name == SP_STAMP_FLAGS && other_state) {
            sp_strings_add_once(&selection->files, path);
            selection->is_shared = true;
        } else {
            select_file(survey->plan, path, selection);
        }
    }
}

static bool has_untracked_source(const struct survey * survey) {
    const struct sp_strings *sources = &survey->inputs.sources, *lookups = &survey->inputs.lookups;
    bool found = false;
    for (size_t i = 0; !found && i < sources->count + lookups->count; i++) {
        const char * path = i < sources->count ? sources->items[i] : lookups->items[i - sources->count];
        found = !sp_edits_track(survey->edits, path) && sp_path_under(path, survey->edits->repositories.items->top) &&
                sp_file_exists(path);
    }
    return found;
}

// Whether any file may be an input: one that the harness opens, or one from which a source was generated. A built-in
// profile's harness opens none of the tree's, and its tree generates sources only from the files of its build system.
static bool has_unknown_inputs(const struct survey * survey) {
    return survey->inputs.is_incomplete ||
           (!(survey->plan->model.profile && survey->plan->model.profile->files) &&
            (!sp_stamp_was_run(survey->plan, survey->now) || (!survey->passed && has_untracked_source(survey))));
}

bool sp_selection_make(const struct sp_plan * plan, const struct sp_edits * edits, struct sp_selection * selection,
                       struct sp_error * error) {
    const struct sp_profile * profile = plan->model.profile;
    if (plan->request->operations) {
        sp_operations_select(plan, edits, selection, error);
        return !error->message;
    }
    struct survey survey = {plan, edits, .passed = sp_stamp_load(plan)};
    if (!edits->files.count && !edits->untracked.count && !survey.passed) {
        return true;
    }
    if (!sp_program_list_inputs(&plan->recipe, &survey.inputs, error) ||
        !check_database(plan, &edits->files, &survey.inputs.sources, error)) {
        return false;
    }
    survey.now = sp_stamp_take(plan, &survey.inputs);
    list_paths(&survey);
    const char * other = select_edits(&survey, selection);
    if (survey.passed) {
        select_differences(&survey, survey.now, survey.passed, selection);
        select_differences(&survey, survey.passed, survey.now, selection);
    }
    if (other && has_unknown_inputs(&survey)) {
        select_file(plan, other, selection);
    }
    if (!selection->files.count && !survey.passed) {
        sp_stamp_store(plan, survey.now);
    }
    if (selection->is_shared && profile && profile->architectures_named) {
        struct sp_strings named = profile->architectures_named(plan->title.root, sp_edits_patch(edits, error));
        for (size_t i = 0; i < named.count; i++) {
            sp_strings_add_once(&selection->subjects, named.items[i]);
        }
    }
    selection->budget = plan->request->budget > 0 ? plan->request->budget : profile ? SP_DEFAULT_BUDGET : 0;
    return !error->message;
}
