#include "analyzer/plan/plan.h"

#include "analyzer/plan/assertions.h"
#include "analyzer/plan/recipe.h"
#include "base/file.h"
#include "profiles/profile.h"
#include "runtime/capture/read.h"
#include "runtime/target.h"

#include <math.h>

struct plan {
    const struct sp_request * request;
    struct sp_strings harness; // of the request, absolute
    const char * config_path;  // NULL if none applies
    struct sp_config config;
    struct sp_database database;
    struct sp_bindings own_ranges; // of the user's file, which outrank a profile's settings
    struct sp_strings profile_parameters;
    struct sp_recipe recipe;
    struct sp_task task;
};

// A file in the current directory that names another harness is about that one.
static bool read_own_config(struct plan * plan, struct sp_config * own, struct sp_error * error) {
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
static bool load_profile(struct plan * plan, bool has_harness, struct sp_result * result, struct sp_error * error) {
    const struct sp_profile * profile = sp_profile_detect(&plan->database, &result->root);
    struct sp_config * config = &plan->config;
    if (profile && !sp_profile_load(profile, result->root, plan->recipe.cache, config, error)) {
        return false;
    }
    if (has_harness) {
        *config = (struct sp_config) {.flags_from = config->flags_from,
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

static bool configure(struct plan * plan, struct sp_result * result, struct sp_error * error) {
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
                                                        ", or point -p at a llama.cpp build");
}

static bool is_same_setting(const struct sp_bindings * a, const struct sp_bindings * b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        const char * other = sp_bindings_get(b, a->items[i].name);
        same = other && sp_equal(other, a->items[i].text);
    }
    return same;
}

static struct sp_bindings resolve_setting(const struct plan * plan, const struct sp_bindings * setting) {
    const struct sp_request * request = plan->request;
    struct sp_bindings all = {0}, resolved = {0};
    sp_bindings_overlay(&all, &plan->config.ranges);
    sp_bindings_overlay(&all, setting);
    sp_bindings_overlay(&all, &plan->own_ranges);
    if (request->arch) {
        sp_bindings_set(&all, SP_ARCH_PARAMETER, request->arch);
    }
    sp_bindings_overlay(&all, &request->ranges);
    for (size_t i = 0; i < all.count; i++) {
        if (!sp_equal(all.items[i].name, SP_ARCH_PARAMETER) || !sp_equal(all.items[i].text, "all")) {
            SP_PUSH(&resolved, all.items[i]);
        }
    }
    return resolved;
}

static bool make_task(struct plan * plan, struct sp_error * error) {
    const struct sp_config * config = &plan->config;
    struct sp_task * task = &plan->task;
    bool has_list = config->settings.count && !plan->request->full;
    for (size_t i = 0; i < (has_list ? config->settings.count : 1); i++) {
        struct sp_bindings setting = resolve_setting(plan, has_list              ? &config->settings.items[i]
                                                           : plan->request->full ? &config->full
                                                                                 : &(struct sp_bindings) {0});
        bool is_new = true;
        for (size_t j = 0; j < task->settings.count; j++) {
            is_new &= !is_same_setting(&task->settings.items[j], &setting);
        }
        for (size_t j = 0; plan->profile_parameters.count && j < setting.count; j++) {
            if (!sp_strings_contain(&plan->profile_parameters, setting.items[j].name)) {
                return sp_fail(error, "unknown parameter '%s': the profile has %s", setting.items[j].name,
                               sp_strings_join(&plan->profile_parameters, ", "));
            }
        }
        if (is_new) {
            SP_PUSH(&task->settings, setting);
        }
    }
    task->defaults = config->defaults;
    task->customary = sp_profiles_customary_values();
    task->timeout = plan->request->timeout > 0 ? plan->request->timeout
                    : plan->request->full      ? INFINITY
                    : config->timeout > 0      ? config->timeout
                                               : SP_DEFAULT_TIMEOUT;
    task->capture = plan->request->capture ? sp_capture_make_room(plan->request->capture, error) : NULL;
    return !error->message;
}

static void choose_rules(struct plan * plan, struct sp_result * result) {
    const struct sp_request * request = plan->request;
    const struct sp_ggml_tree * ggml = &plan->recipe.ggml;
    struct sp_strings * environment = &plan->recipe.environment;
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
        SP_PUSH(environment, sp_format(SP_CHANGES_VARIABLE "=%s", sp_strings_join(&ggml->changes, ",")));
    }
}

bool sp_check_harness(const struct sp_request * request, const char * cache, struct sp_result * result,
                      struct sp_error * error) {
    struct plan plan = {.request = request, .recipe.cache = cache};
    if (!configure(&plan, result, error) || !make_task(&plan, error) ||
        !sp_recipe_make(&plan.config, &plan.database, &plan.recipe, error)) {
        return false;
    }
    choose_rules(&plan, result);
    if (!sp_prove(&plan.recipe, &plan.task, result, error)) {
        return false;
    }
    sp_find_unknown_assertions(plan.recipe.ggml.folder, result);
    return true;
}
