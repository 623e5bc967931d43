#include "analyzer/plan/recipe.h"

#include "analyzer/plan/profile.h"
#include "base/file.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static size_t common_prefix(const char * a, const char * b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length]) {
        length++;
    }
    return length;
}

const struct sp_unit * sp_nearest_unit(const struct sp_database * database, const char * file) {
    const struct sp_unit * best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; i < database->units.count; i++) {
        const struct sp_unit * unit = &database->units.items[i];
        size_t score = sp_equal(unit->file, file)       ? SIZE_MAX
                       : unit->origin == SP_ORIGIN_GGML ? 1
                                                        : 2 + common_prefix(unit->file, file);
        if (score > best_score) {
            best = unit;
            best_score = score;
        }
    }
    return best;
}

static void add_ggml_flags(struct sp_strings * to, const struct sp_strings * from) {
    for (size_t i = 0; i < from->count; i++) {
        const char * flag = from->items[i];
        if (sp_flag_header_folder(flag) ||
            (sp_starts_with(flag, "-DGGML_") && !sp_starts_with(flag, "-DGGML_COMMIT"))) {
            sp_strings_add_once(to, flag);
        }
    }
}

static bool add_harness(const struct sp_config * config, const struct sp_database * database, const char * file,
                        struct sp_recipe * recipe, struct sp_error * error) {
    if (access(file, R_OK) != 0) {
        return sp_fail(error, "cannot read the harness %s: %s", file, strerror(errno));
    }
    if (!sp_is_c_source(file) && !sp_is_cpp_source(file)) {
        return sp_fail(error, "the harness %s is no C or C++ source file (.c, .cpp, .cc, .cxx)", file);
    }
    struct sp_unit unit = {file, sp_path_resolve(".", "."), .origin = SP_ORIGIN_HARNESS,
                           .is_cpp = sp_is_cpp_source(file)};
    const struct sp_unit * like = sp_nearest_unit(database, config->flags_from ? config->flags_from : file);
    if (like) {
        struct sp_strings flags = {0};
        for (size_t i = 0; i < like->flags.count; i++) { // C cannot read the headers that are forced on C++
            if (unit.is_cpp || !sp_starts_with(like->flags.items[i], SP_FORCED_INCLUDE) || !like->is_cpp) {
                SP_PUSH(&flags, like->flags.items[i]);
            }
        }
        sp_unit_add_flags(&unit, &flags);
        unit.left_out = sp_equal(like->file, file) ? like->left_out : unit.left_out;
    }
    for (size_t i = 0; i < recipe->ggml.flags.count; i++) {
        if (sp_flag_header_folder(recipe->ggml.flags.items[i])) {
            sp_strings_add_once(&unit.flags, recipe->ggml.flags.items[i]);
        }
    }
    sp_unit_add_flags(&unit, &config->compile_flags);
    const char * stand_in = sp_format("%s/" SP_STAND_IN_FOLDER "/%s", sp_path_parent(file), basename(file));
    unit.stand_in = config->as_profile.name && sp_file_exists(stand_in) ? stand_in : NULL;
    SP_PUSH(&recipe->harness, unit);
    return true;
}

bool sp_recipe_uses(const struct sp_config * config, const struct sp_unit * unit) {
    return !sp_strings_contain(&config->harness, unit->file) && !sp_strings_match(&config->exclude, unit->file) &&
           (!config->sources.count || unit->origin == SP_ORIGIN_GGML || sp_strings_match(&config->sources, unit->file));
}

static bool add_project(const struct sp_config * config, const struct sp_database * database, struct sp_recipe * recipe,
                        struct sp_error * error) {
    size_t n_sources = 0;
    for (size_t i = 0; i < database->units.count; i++) {
        struct sp_unit unit = database->units.items[i];
        n_sources += sp_strings_match(&config->sources, unit.file);
        if (!sp_recipe_uses(config, &unit)) {
            sp_strings_extend(&recipe->unused, sp_strings_contain(&config->harness, unit.file)
                                                   ? &(struct sp_strings) {0}
                                                   : SP_STRINGS(unit.file));
            continue;
        }
        if (!sp_file_exists(unit.file) || !sp_file_exists(unit.directory)) {
            return sp_fail(error, "%s is stale: it lists %s, which is gone; generate it again", database->path,
                           sp_file_exists(unit.file) ? unit.directory : unit.file);
        }
        sp_unit_add_flags(&unit, &config->compile_flags);
        SP_PUSH(&recipe->project, unit);
    }
    return n_sources || !config->sources.count ||
           sp_fail(error, "`sources` names no file of %s",
                   database->path ? database->path : "a compile database; give one with -p");
}

bool sp_recipe_make(const struct sp_config * config, struct sp_database * database, struct sp_recipe * recipe,
                    struct sp_error * error) {
    recipe->ggml = sp_ggml_tree_adopt(database);
    recipe->links_whole_project = config->sources.count > 0;
    recipe->rules = config->rules;
    recipe->group = config->group;
    recipe->link_flags = config->link_flags;
    for (size_t i = 0; i < config->assumptions.count; i++) {
        SP_PUSH(&recipe->assumptions, config->assumptions.items[i]);
    }
    recipe->cuts = config->cuts;
    SP_PUSH(&recipe->assumptions, sp_assumption_of_filling());
    for (size_t i = 0; i < config->harness.count; i++) {
        if (!add_harness(config, database, config->harness.items[i], recipe, error)) {
            return false;
        }
    }
    add_ggml_flags(&recipe->ggml_flags, recipe->ggml.folder ? &recipe->ggml.flags : &recipe->harness.items[0].flags);
    add_ggml_flags(&recipe->ggml_flags, &config->compile_flags);
    return add_project(config, database, recipe, error);
}
