#include "analyzer/plan/plan.h"

#include "analyzer/plan/recipe.h"
#include "analyzer/plan/settings.h"
#include "analyzer/source/changes.h"
#include "base/file.h"
#include "runtime/capture/read.h"
#include "runtime/target.h"

#include <math.h>

// A file in the current directory that names another harness is about that one.
static bool read_own_config(struct sp_plan * plan, struct sp_config * own, struct sp_error * error) {
    const struct sp_request * request = plan->request;
    plan->config_path = request->config ? request->config : sp_file_exists(SP_CONFIG_FILE) ? SP_CONFIG_FILE : NULL;
    if (plan->config_path && !sp_config_read(plan->config_path, own, error)) {
        return false;
    }
    if (!request->config && plan->harness.count && own->harness.count &&
        !sp_strings_contain(&own->harness, plan->harness.items[0])) {
        plan->config_path = NULL;
        *own = (struct sp_config) {0};
    }
    return true;
}

// With a harness of the user's, a profile still says which files to compile and what to assume.
static bool load_profile(struct sp_plan * plan, bool has_harness, struct sp_result * result, struct sp_error * error) {
    const struct sp_profile * profile = sp_profile_detect(&plan->database, &result->root);
    struct sp_config * config = &plan->config;
    if (profile && !sp_profile_load(profile, result->root, plan->recipe.cache, config, error)) {
        return false;
    }
    plan->model.profile = has_harness ? NULL : profile;
    if (has_harness) {
        *config = (struct sp_config) {.flags_from = config->flags_from,
                                      .compile_flags = config->compile_flags,
                                      .sources = config->sources,
                                      .exclude = config->exclude,
                                      .group = config->group,
                                      .assumptions = config->assumptions};
    }
    for (size_t i = 0; i < config->defaults.count; i++) {
        SP_PUSH(&plan->profile_parameters, config->defaults.items[i].name);
    }
    return true;
}

static bool configure(struct sp_plan * plan, struct sp_result * result, struct sp_error * error) {
    const struct sp_request * request = plan->request;
    struct sp_config own = {0};
    for (size_t i = 0; i < request->harness.count; i++) {
        sp_strings_add_once(&plan->harness, sp_path_resolve(".", request->harness.items[i]));
    }
    if (!read_own_config(plan, &own, error)) {
        return false;
    }
    const char * build = request->build ? request->build : own.build;
    if ((build && !sp_database_read(build, &plan->database, error)) ||
        !load_profile(plan, plan->harness.count || own.harness.count, result, error) ||
        (plan->config_path && !sp_config_read(plan->config_path, &plan->config, error))) {
        return false;
    }
    plan->own_ranges = own.settings.count ? (struct sp_bindings) {0} : own.ranges;
    plan->config.harness = plan->harness.count ? plan->harness : plan->config.harness;
    for (size_t i = 0; i < request->rules.count; i++) {
        sp_strings_add_once(&plan->config.rules, sp_path_resolve(".", request->rules.items[i]));
    }
    sp_flags_sort(&request->flags, ".", &plan->config.compile_flags, &plan->config.link_flags);
    return plan->config.harness.count || sp_fail(error, "nothing to check: name a harness, give one in " SP_CONFIG_FILE
                                                        ", or point -p at a llama.cpp or whisper.cpp build");
}

static bool make_task(struct sp_plan * plan, struct sp_error * error) {
    const struct sp_request * request = plan->request;
    struct sp_config * config = &plan->config;
    struct sp_task * task = &plan->task;
    struct sp_overrides overrides = {
        {0}, plan->model.source.file ? plan->model.profile->model_parameters : NULL, request->full};
    sp_bindings_overlay(&overrides.ranges, &plan->own_ranges);
    if (request->arguments) {
        config->settings = plan->model.invocation.settings;
        sp_bindings_overlay(&overrides.ranges, &plan->model.invocation.resolved);
    }
    if (request->arch) {
        sp_bindings_set(&overrides.ranges, SP_ARCH_PARAMETER, request->arch);
    }
    sp_bindings_overlay(&overrides.ranges, &request->ranges);
    if (!sp_settings_resolve(config, &overrides, &plan->profile_parameters, &task->settings, error)) {
        return false;
    }
    task->defaults = config->defaults;
    task->customary = sp_profiles_customary_values();
    task->subject = SP_ARCH_PARAMETER;
    task->has_known_names = plan->profile_parameters.count > 0;

    task->n_audits = request->n_audits ? *request->n_audits : request->changed ? 0 : SP_DEFAULT_AUDITS;
    task->wants_calls = request->coverage;
    task->wants_maps = request->maps || (request->shard.count && request->coverage);
    bool is_limited_each = request->timeout <= 0 && !request->full && config->timeout <= 0 && config->timeout_each > 0;
    task->timeout = request->timeout > 0               ? request->timeout
                    : request->full || is_limited_each ? INFINITY
                    : config->timeout > 0              ? config->timeout
                                                       : SP_DEFAULT_TIMEOUT;
    task->timeout_each = is_limited_each ? config->timeout_each : INFINITY;
    return true;
}

static void admit_flags_left_out(const struct sp_recipe * recipe, struct sp_result * result) {
    struct sp_strings flags = {0};
    for (size_t i = 0; i < recipe->project.count + recipe->harness.count; i++) {
        const struct sp_unit * unit =
            i < recipe->project.count ? &recipe->project.items[i] : &recipe->harness.items[i - recipe->project.count];
        for (size_t j = 0; unit->origin != SP_ORIGIN_GGML && j < unit->left_out.count; j++) {
            sp_strings_add_once(&flags, unit->left_out.items[j]);
        }
    }
    if (flags.count) {
        SP_PUSH(&result->assumptions,
                sp_format("the build's %s, which a trace cannot use, changes no graph", sp_strings_join(&flags, " ")));
    }
}

void sp_plan_choose_rules(struct sp_plan * plan, struct sp_result * result) {
    const struct sp_request * request = plan->request;
    const struct sp_ggml_tree * ggml = &plan->recipe.ggml;
    struct sp_strings * environment = &plan->recipe.environment;
    admit_flags_left_out(&plan->recipe, result);
    SP_PUSH(&result->backends, "cpu");
    if (request->backend ? sp_equal(request->backend, "cuda")
                         : request->cuda_arch || sp_strings_contain(&ggml->backends, "cuda")) {
        SP_PUSH(&result->backends, "cuda");
        SP_PUSH(environment, request->backend ? SP_BACKEND_VARIABLE "=cuda" : SP_BACKEND_VARIABLE "=cpu,cuda");
        const char * arch = request->cuda_arch ? request->cuda_arch : sp_format("%d", SP_DEFAULT_CUDA_ARCH);
        SP_PUSH(environment, sp_format(SP_CUDA_ARCH_VARIABLE "=%s", arch));
        SP_PUSH(&result->assumptions, sp_format("the CUDA device has compute capability %s", arch));
    }
    for (size_t i = 0; i < ggml->backends.count; i++) {
        if (!sp_strings_contain(&result->backends, ggml->backends.items[i])) {
            SP_PUSH(&result->unchecked_backends, ggml->backends.items[i]);
        }
    }
    if (request->as_of) {
        SP_PUSH(environment, sp_format(SP_AS_OF_VARIABLE "=%s", request->as_of));
    } else if (ggml->folder) {
        struct sp_source_changes changes = sp_source_changes_find(ggml->folder);
        SP_PUSH(environment, sp_format(SP_CHANGES_VARIABLE "=%s", sp_strings_join(&changes.present, ",")));
        SP_PUSH(environment, sp_format(SP_UNCERTAIN_VARIABLE "=%s", sp_strings_join(&changes.uncertain, ",")));
    }
}

static bool make_recipe(struct sp_plan * plan, struct sp_error * error) {
    struct sp_database database = plan->database;
    database.units = plan->variants.items[plan->variant].units;
    return sp_recipe_make(&plan->config, &database, &plan->recipe, error);
}

bool sp_plan_make(struct sp_plan * plan, struct sp_result * result, struct sp_error * error) {
    clock_gettime(CLOCK_REALTIME_COARSE, &plan->start);
    if (!configure(plan, result, error) ||
        !sp_model_plan_make(&plan->model, plan->request, &plan->config, &plan->recipe.environment, error) ||
        !make_task(plan, error)) {
        return false;
    }
    plan->root = result->root;
    result->name = plan->model.profile ? plan->model.profile->name : plan->config.harness.items[0];
    sp_ggml_tree_adopt(&plan->database);
    return sp_variants_find(&plan->database, &plan->config, plan->root, &plan->variants, error) &&
           make_recipe(plan, error);
}

bool sp_plan_vary(const struct sp_plan * plan, size_t variant, struct sp_plan * varied, struct sp_error * error) {
    *varied = *plan;
    varied->variant = variant;
    varied->recipe = (struct sp_recipe) {.cache = plan->recipe.cache};
    sp_strings_extend(&varied->recipe.environment, &plan->recipe.environment);
    return make_recipe(varied, error);
}
