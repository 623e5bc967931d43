#include "analyzer/build/program.h"

#include "analyzer/build/complaints.h"
#include "analyzer/build/missing.h"
#include "analyzer/build/omitted.h"
#include "analyzer/build/support.h"
#include "analyzer/source/bitcode.h"
#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "runtime/settings/graph_hooks.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_GROUP = 4, LARGEST_GROUP = 8 };

// By its name alone, so that a new file changes one group and not all that follow.
static bool starts_group(const char * file) {
    const char * name = strrchr(file, '/');
    return strtoul(sp_key_of(name, strlen(name)).text + SP_KEY_DIGITS - 2, NULL, 16) % USUAL_GROUP == 0;
}

// A built-in profile's harness lies in the cache.
static bool may_be_grouped(const struct sp_recipe * recipe, const struct sp_unit * unit) {
    return sp_strings_match(&recipe->group, unit->file) ||
           (unit->origin == SP_ORIGIN_HARNESS && sp_path_under(unit->file, recipe->cache));
}

// The job that the unit is compiled in, or NULL if it starts one.
static struct sp_job * job_for(const struct sp_jobs * jobs, const struct sp_recipe * recipe,
                               const struct sp_unit * unit) {
    for (size_t end = jobs->count; end > 0 && (unit->unity || end == jobs->count); end--) {
        size_t i = end - 1;
        const struct sp_units * units = &jobs->items[i].units;
        const struct sp_unit * first = units->items;
        bool belongs = sp_equal(first->unity, unit->unity) &&
                       (unit->unity || (units->count < LARGEST_GROUP && !starts_group(unit->file) &&
                                        may_be_grouped(recipe, unit) && may_be_grouped(recipe, first)));
        if (belongs && first->origin == unit->origin && first->is_cpp == unit->is_cpp &&
            sp_equal(sp_strings_join(&first->flags, "\n"), sp_strings_join(&unit->flags, "\n"))) {
            return &jobs->items[i];
        }
    }
    return NULL;
}

static void add_units(struct sp_jobs * jobs, const struct sp_recipe * recipe, const struct sp_units * units,
                      const char * folder, bool traced) {
    for (size_t i = 0; i < units->count; i++) {
        struct sp_unit unit = units->items[i];
        if (sp_strings_contain(&recipe->omitted, unit.file)) {
            continue;
        }
        // The few that are left are compiled one by one, so that an edit costs one file.
        bool is_alone = recipe->omitted.count && !unit.unity && sp_strings_match(&recipe->group, unit.file);
        unit.shares_header |= is_alone;
        unit.flags = (struct sp_strings) {0};
        sp_strings_extend(&unit.flags, &units->items[i].flags);
        if (unit.origin != SP_ORIGIN_GGML) {
            SP_PUSH(&unit.flags, sp_format("-I%s", folder));
        }
        struct sp_job * job = is_alone ? NULL : job_for(jobs, recipe, &unit);
        if (job) {
            SP_PUSH(&job->units, unit);
        } else {
            sp_jobs_add(jobs, unit, traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
        }
    }
}

static struct sp_strings link_command(const struct sp_recipe * recipe, const struct sp_jobs * jobs) {
    struct sp_strings command = {0};
    sp_strings_extend(&command, SP_STRINGS(sp_tool("clang++"), "-fuse-ld=lld", "-pie", "-pthread", "-Wl,-z,now",
                                           "-Wl,-O0", "-Wl,--error-limit=5", "-Wl,--as-needed"));
    for (size_t i = 0; i < jobs->count; i++) {
        enum sp_origin origin = jobs->items[i].units.items->origin;
        bool lazy = !recipe->links_whole_project && origin == SP_ORIGIN_PROJECT;
        sp_strings_extend(&command, lazy ? SP_STRINGS("-Wl,--start-lib") : &(struct sp_strings) {0});
        sp_strings_extend(&command, &jobs->items[i].objects);
        sp_strings_extend(&command, lazy ? SP_STRINGS("-Wl,--end-lib") : &(struct sp_strings) {0});
    }
    const struct sp_strings * hooks = SP_STRINGS(SP_GRAPH_HOOKS, "ggml_set_abort_callback");
    for (size_t i = 0; i < hooks->count; i++) {
        SP_PUSH(&command,
                sp_format(recipe->ggml.folder ? "-Wl,--wrap=%s" : "-Wl,--export-dynamic-symbol=%s", hooks->items[i]));
    }
    sp_strings_extend(
        &command, SP_STRINGS("-Wl,--export-dynamic-symbol=pthread_create", "-Wl,--export-dynamic-symbol=thrd_create"));
    if (recipe->rules.count) {
        SP_PUSH(&command, SP_REQUIRE_RULES);
    }
    if (recipe->runs_backends) {
        SP_PUSH(&command, "-Wl,--wrap=ggml_abort");
    }
    if (recipe->runs_backends || recipe->is_partial || recipe->omitted.count) {
        sp_strings_extend(&command, SP_STRINGS("-Wl,--no-demangle", "-Wl,--error-limit=0"));
    }
    if (recipe->captures) {
        SP_PUSH(&command, "-ljansson");
    }
    sp_strings_extend(&command, &recipe->link_flags);
    sp_strings_extend(&command, recipe->ggml.folder ? SP_STRINGS("-ldl", "-lm")
                                                    : SP_STRINGS("-lggml-base", "-lggml-cpu", "-lggml", "-ldl", "-lm"));
    return command;
}

static char * program_path(const struct sp_recipe * recipe, const struct sp_jobs * jobs) {
    struct sp_strings command = link_command(recipe, jobs);
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_strings(&digest, &command);
    return sp_cache_path(recipe->cache, sp_digest_key(&digest), ".program");
}

static bool link_without_missing(const struct sp_recipe * recipe, const struct sp_jobs * jobs, const char * draft,
                                 char ** output) {
    const char * compile_error = NULL;
    for (size_t i = 0; i < jobs->count && !compile_error; i++) {
        compile_error = jobs->items[i].compile_error;
    }
    struct sp_strings symbols = sp_missing_symbols(*output), absent = {0}, omitted = {0};
    for (size_t i = 0; i < symbols.count; i++) {
        // The omitted files are C++.
        bool is_absent = recipe->runs_backends ||
                         (recipe->is_partial && (!recipe->omitted.count || !sp_starts_with(symbols.items[i], "_Z")));
        SP_PUSH(is_absent ? &absent : &omitted, symbols.items[i]);
    }
    const char * traps = !omitted.count ? "" : recipe->omitted.count ? sp_omitted_definitions(recipe, &omitted) : NULL;
    const char * text =
        traps && symbols.count ? sp_format("%s%s", sp_missing_definitions(&absent, compile_error), traps) : NULL;
    const char * definitions = text ? sp_cache_store_text(recipe->cache, text, ".s", &(struct sp_error) {0}) : NULL;
    struct sp_strings command = link_command(recipe, jobs);
    SP_PUSH(&command, definitions);
    return definitions && sp_link(&command, draft, output);
}

static char * link_program(const struct sp_recipe * recipe, const struct sp_jobs * jobs, bool traced,
                           struct sp_error * error) {
    struct sp_strings command = link_command(recipe, jobs);
    char * path = program_path(recipe, jobs);
    sp_progress("linking");
    char *draft = sp_file_draft(path), *output = NULL;
    if (!sp_link(&command, draft, &output) && !link_without_missing(recipe, jobs, draft, &output)) {
        sp_complain_of_link(recipe, output, error);
        return NULL;
    }
    if (traced && !sp_check_matches(recipe, draft, error)) {
        unlink(draft);
        return NULL;
    }
    return sp_cache_publish(draft, path, error) ? path : NULL;
}

enum purpose { LISTING, FINDING, LINKING };

static bool make_objects(const struct sp_recipe * recipe, bool traced, enum purpose purpose, struct sp_jobs * jobs,
                         struct sp_error * error) {
    const char *support = sp_cache_unpack(recipe->cache, sp_support_files, error),
               *header = sp_public_header_unpack(recipe->cache, error);
    if (!support || !header) {
        return false;
    }
    add_units(jobs, recipe, &recipe->harness, header, traced);
    add_units(jobs, recipe, &recipe->project, header, traced);
    if (purpose != LISTING) {
        sp_support_add_jobs(jobs, recipe, support, traced);
    }
    for (size_t i = 0; i < recipe->rules.count; i++) {
        sp_jobs_add(jobs, sp_support_unit(support, recipe->rules.items[i]),
                    traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
    }
    for (const struct sp_job * job = jobs->items; job < jobs->items + jobs->count; job++) {
        for (size_t i = 0; i < job->units.count; i++) {
            job->units.items[i].root = recipe->root;
        }
    }
    struct sp_build_setup setup = {recipe->cache,
                                   &recipe->assumptions,
                                   &recipe->cuts,
                                   sp_key_of_embedded(sp_support_files, "analyzer/instrument/"),
                                   sp_key_of_embedded(sp_support_files, ""),
                                   purpose == LISTING,
                                   purpose == LINKING};
    return sp_objects_make(&setup, jobs, error);
}

static struct sp_strings own_paths(const struct sp_recipe * recipe, const struct sp_jobs * jobs, bool are_sources) {
    struct sp_strings paths = {0};
    struct sp_map seen = {0};
    for (const struct sp_job * job = jobs->items; job < jobs->items + jobs->count; job++) {
        const struct sp_strings * named = are_sources ? &job->inputs : &job->lookups;
        for (size_t i = 0; i < named->count; i++) {
            const char * path = named->items[i];
            if (sp_map_get(&seen, sp_number_of(path))) {
                continue;
            }
            sp_map_put(&seen, sp_number_of(path), &seen);
            struct stat status;
            if (!sp_is_system_file(path) && !sp_path_under(path, recipe->cache) &&
                (stat(path, &status) == 0 ? S_ISREG(status.st_mode) : !are_sources)) {
                sp_strings_add_once(&paths, sp_path_resolve_absent(path));
            }
        }
    }
    sp_map_clear(&seen);
    sp_strings_sort(&paths);
    return paths;
}

static struct sp_program_inputs inputs_of(const struct sp_recipe * recipe, const struct sp_jobs * jobs) {
    struct sp_program_inputs inputs = {own_paths(recipe, jobs, true), own_paths(recipe, jobs, false), false};
    for (size_t i = 0; i < jobs->count; i++) {
        inputs.is_incomplete |= jobs->items[i].has_unseen_inputs;
    }
    return inputs;
}

// A unity file also brings in what the harness must do without, such as a program's own main. False if there is none.
static bool build_apart(const struct sp_recipe * recipe, bool traced, struct sp_program * program,
                        struct sp_error * error) {
    struct sp_recipe * apart = sp_duplicate(recipe, 1, sizeof *recipe);
    apart->project.items = sp_duplicate(recipe->project.items, recipe->project.count, sizeof *recipe->project.items);
    bool has_unity = false;
    for (size_t i = 0; i < apart->project.count; i++) {
        has_unity |= apart->project.items[i].unity != NULL;
        apart->project.items[i].unity = NULL;
    }
    return has_unity && sp_program_build(apart, traced, program, error);
}

static bool build_whole(const struct sp_recipe * recipe, bool traced, struct sp_program * program,
                        struct sp_error * error) {
    struct sp_recipe * whole = sp_duplicate(recipe, 1, sizeof *recipe);
    whole->omitted = (struct sp_strings) {0};
    return sp_program_build(whole, traced, program, error);
}

bool sp_program_build(const struct sp_recipe * recipe, bool traced, struct sp_program * program,
                      struct sp_error * error) {
    if (sp_omitted_was_needed(recipe)) {
        return build_whole(recipe, traced, program, error);
    }
    struct sp_jobs jobs = {0}, verified = {0};
    *program = (struct sp_program) {.recipe = recipe};
    if (!make_objects(recipe, traced, FINDING, &jobs, error)) {
        return false;
    }
    program->inputs = inputs_of(recipe, &jobs);
    // A user's own libraries are in no key, so a program that has any is linked each time.
    if (!recipe->link_flags.count && sp_cache_holds(program_path(recipe, &jobs))) {
        program->path = program_path(recipe, &jobs);
    } else if (make_objects(recipe, traced, LINKING, &verified, error)) {
        struct sp_error problem = {0};
        program->path = link_program(recipe, &verified, traced, &problem);
        return program->path || (recipe->omitted.count ? build_whole : build_apart)(recipe, traced, program, error) ||
               sp_fail(error, "%s", problem.message);
    }
    return program->path != NULL;
}

bool sp_program_list_inputs(const struct sp_recipe * recipe, struct sp_program_inputs * inputs,
                            struct sp_error * error) {
    struct sp_jobs jobs = {0};
    bool listed = make_objects(recipe, true, LISTING, &jobs, error);
    *inputs = inputs_of(recipe, &jobs);
    return listed;
}
