#include "analyzer/trace/program.h"

#include "analyzer/source/bitcode.h"
#include "analyzer/trace/objects.h"
#include "base/file.h"
#include "base/process.h"
#include "runtime/graph_hooks.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_GROUP = 4, LARGEST_GROUP = 4 };

extern const struct sp_embedded sp_support_files[];

static void add_job(struct sp_jobs * jobs, struct sp_unit unit, enum sp_treatment treatment) {
    struct sp_job job = {.treatment = treatment};
    SP_PUSH(&job.units, unit);
    SP_PUSH(jobs, job);
}

// A link error if the project's file lacks the function.
static const char require_rules[] = "-Wl,--defsym=sp_required_rules=sp_project_rules";

static struct sp_unit support_unit(const char * folder, const char * file) {
    struct sp_unit unit = {.file = file, .directory = folder, .origin = SP_ORIGIN_SUPPORT};
    sp_strings_extend(&unit.flags, SP_STRINGS("-std=c11", "-D_GNU_SOURCE", sp_format("-I%s", folder),
                                              sp_format("-I%s/runtime/include", folder)));
    return unit;
}

static void add_support(struct sp_jobs * jobs, const struct sp_recipe * recipe, const char * folder, bool traced) {
    const struct sp_strings * plain = SP_STRINGS("runtime/domain.c", "runtime/target.c", "rules/history.c");
    const struct sp_strings * own = traced             ? SP_STRINGS("analyzer/trace/tracer/*", "analyzer/term/*")
                                    : recipe->captures ? SP_STRINGS("runtime/point.c", "base/file.c", "base/json.c",
                                                                    "base/list.c", "base/map.c", "base/text.c")
                                                       : SP_STRINGS("runtime/point.c", "runtime/replay.c");
    const struct sp_strings * on_ggml =
        SP_STRINGS("runtime/adapter.c", "runtime/call.c", "runtime/graph*", "analyzer/trace/traced/*");
    const struct sp_strings * only_traced =
        SP_STRINGS("analyzer/trace/traced/*", "rules/contracts/*", "runtime/call.c");
    for (const struct sp_embedded * file = sp_support_files; file->path; file++) {
        if (!sp_is_c_source(file->path) || (!traced && sp_strings_match(only_traced, file->path))) {
            continue;
        }
        struct sp_unit unit = support_unit(folder, sp_format("%s/%s", folder, file->path));
        if (sp_strings_match(plain, file->path) || sp_strings_match(own, file->path)) {
            add_job(jobs, unit, SP_TREATMENT_OPTIMISED);
        } else if (sp_strings_match(on_ggml, file->path) || sp_starts_with(file->path, "rules/") ||
                   (recipe->captures && sp_starts_with(file->path, "runtime/capture/"))) {
            if (!sp_starts_with(file->path, "rules/")) {
                sp_strings_extend(&unit.flags, &recipe->ggml_flags);
                SP_PUSH(&unit.flags, recipe->ggml.folder ? "-DSP_WRAP_GGML" : "-USP_WRAP_GGML");
            }
            add_job(jobs, unit, traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
        }
    }
}

// By its name alone, so that a new file changes one group and not all that follow.
static bool starts_group(const char * file) {
    const char * name = strrchr(file, '/');
    return strtoul(sp_key_of(name, strlen(name)).text + SP_KEY_DIGITS - 2, NULL, 16) % USUAL_GROUP == 0;
}

static bool can_join(const struct sp_recipe * recipe, const struct sp_job * job, const struct sp_unit * unit) {
    const struct sp_unit * first = job->units.items;
    return job->units.count < LARGEST_GROUP && !starts_group(unit->file) && first->origin == unit->origin &&
           first->is_cpp == unit->is_cpp && sp_strings_match(&recipe->group, unit->file) &&
           sp_strings_match(&recipe->group, first->file) &&
           sp_equal(sp_strings_join(&first->flags, "\n"), sp_strings_join(&unit->flags, "\n"));
}

static void add_units(struct sp_jobs * jobs, const struct sp_recipe * recipe, const struct sp_units * units,
                      const char * folder, bool traced) {
    for (size_t i = 0; i < units->count; i++) {
        struct sp_unit unit = units->items[i];
        unit.flags = (struct sp_strings) {0};
        sp_strings_extend(&unit.flags, &units->items[i].flags);
        if (unit.origin != SP_ORIGIN_GGML) {
            SP_PUSH(&unit.flags, sp_format("-I%s", folder));
        }
        if (i && can_join(recipe, &jobs->items[jobs->count - 1], &unit)) {
            SP_PUSH(&jobs->items[jobs->count - 1].units, unit);
        } else {
            add_job(jobs, unit, traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
        }
    }
}

// A folder of its own, so that the keys of users' units do not change with the rest of shapeproof.
char * sp_public_header_unpack(const char * cache, struct sp_error * error) {
    const struct sp_embedded * header = sp_support_files;
    while (!sp_ends_with(header->path, "/shapeproof.h")) {
        header++;
    }
    return sp_cache_unpack(cache, (struct sp_embedded[]) {{"shapeproof.h", header->data, header->size}, {0}}, error);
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
    const struct sp_strings * hooks = SP_STRINGS(SP_GRAPH_HOOKS);
    for (size_t i = 0; i < hooks->count; i++) {
        SP_PUSH(&command,
                sp_format(recipe->ggml.folder ? "-Wl,--wrap=%s" : "-Wl,--export-dynamic-symbol=%s", hooks->items[i]));
    }
    sp_strings_extend(
        &command, SP_STRINGS("-Wl,--export-dynamic-symbol=pthread_create", "-Wl,--export-dynamic-symbol=thrd_create"));
    if (recipe->rules.count) {
        SP_PUSH(&command, require_rules);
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

static char * link_program(const struct sp_recipe * recipe, const struct sp_jobs * jobs, struct sp_error * error) {
    struct sp_strings command = link_command(recipe, jobs);
    char * path = program_path(recipe, jobs);
    sp_progress("linking");
    char *draft = sp_file_draft(path), *output = NULL;
    sp_strings_extend(&command, SP_STRINGS("-o", draft));
    if (!sp_process_run(&command, NULL, &output)) {
        bool may_be_stale = recipe->project.count && strstr(output, "undefined symbol");
        sp_fail(error, "the harness does not link%s:\n%.4000s",
                may_be_stale ? "; if files were added, the compile database is stale" : "", output);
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
        add_support(jobs, recipe, support, traced);
    }
    for (size_t i = 0; i < recipe->rules.count; i++) {
        add_job(jobs, support_unit(support, recipe->rules.items[i]),
                traced ? SP_TREATMENT_TRACED : SP_TREATMENT_NATIVE);
    }
    struct sp_workshop workshop = {recipe->cache,
                                   &recipe->assumptions,
                                   &recipe->cuts,
                                   sp_key_of_embedded(sp_support_files, "analyzer/instrument/"),
                                   sp_key_of_embedded(sp_support_files, ""),
                                   traced ? recipe->deadline : 0,
                                   purpose == LISTING,
                                   purpose == LINKING};
    bool made = sp_objects_make(&workshop, jobs, error);
    for (size_t i = 0; i < jobs->count; i++) {
        made &= jobs->items[i].objects.count > 0;
    }
    return made;
}

static struct sp_strings sources_of(const struct sp_recipe * recipe, const struct sp_jobs * jobs) {
    struct sp_strings named = {0}, sources = {0};
    for (const struct sp_job * job = jobs->items; job < jobs->items + jobs->count; job++) {
        for (size_t i = 0; i < job->inputs.count; i++) {
            const char * input = job->inputs.items[i];
            if (!sp_is_system_file(input) && !sp_path_under(input, recipe->cache)) {
                SP_PUSH(&named, input);
            }
        }
    }
    sp_strings_sort(&named);
    for (size_t i = 0; i < named.count; i++) {
        struct stat status;
        if ((!i || !sp_equal(named.items[i - 1], named.items[i])) && stat(named.items[i], &status) == 0 &&
            S_ISREG(status.st_mode)) {
            sp_strings_add_once(&sources, sp_path_resolve("/", named.items[i]));
        }
    }
    free((void *) named.items);
    sp_strings_sort(&sources);
    return sources;
}

bool sp_program_build(const struct sp_recipe * recipe, bool traced, struct sp_program * program,
                      struct sp_error * error) {
    struct sp_jobs jobs = {0}, verified = {0};
    *program = (struct sp_program) {.recipe = recipe};
    if (!make_objects(recipe, traced, FINDING, &jobs, error)) {
        return false;
    }
    program->sources = sources_of(recipe, &jobs);
    // A user's own libraries are in no key, so a program that has any is linked each time.
    if (!recipe->link_flags.count && sp_cache_holds(program_path(recipe, &jobs))) {
        program->path = program_path(recipe, &jobs);
    } else if (make_objects(recipe, traced, LINKING, &verified, error)) {
        program->path = link_program(recipe, &verified, error);
    }
    return program->path != NULL;
}

bool sp_program_list_sources(const struct sp_recipe * recipe, struct sp_strings * sources, struct sp_error * error) {
    struct sp_jobs jobs = {0};
    bool listed = make_objects(recipe, true, LISTING, &jobs, error);
    *sources = sources_of(recipe, &jobs);
    return listed;
}

char * sp_rules_library_build(const char * cache, const struct sp_strings * files, struct sp_error * error) {
    const char * support = sp_cache_unpack(cache, sp_support_files, error);
    if (!support) {
        return NULL;
    }
    char *draft = sp_file_draft(sp_format("%s/rules", cache)), *output = NULL;
    struct sp_strings command = {0}, flags = support_unit(support, NULL).flags;
    sp_strings_extend(&command, SP_STRINGS(sp_tool("clang"), "-fuse-ld=lld", "-O2", "-shared", "-fPIC", "-Wl,-z,defs",
                                           require_rules, "-o", draft, sp_format("%s/rules/rule.c", support),
                                           sp_format("%s/rules/tensor.c", support)));
    sp_strings_extend(&command, &flags);
    sp_strings_extend(&command, files);
    if (!sp_process_run(&command, NULL, &output)) {
        sp_fail(error, "the project's rules do not build:\n%.4000s", output);
        return NULL;
    }
    size_t size = 0;
    const char * bytes = sp_file_read(draft, &size);
    char * path = sp_cache_path(cache, sp_key_of(bytes ? bytes : "", size), ".so");
    return sp_file_publish(draft, path, error) ? path : NULL;
}
