// Combines a request, a configuration file, a profile and a compile database into what is built and what is explored.
#pragma once

#include <time.h>

#include "analyzer/plan/model.h"
#include "analyzer/plan/prove.h"
#include "analyzer/plan/variants.h"

#define SP_DEFAULT_TIMEOUT 120.0

enum { SP_DEFAULT_AUDITS = 8 };

struct sp_plan {
    const struct sp_request * request;
    struct timespec start;
    struct sp_title title;
    struct sp_strings harness; // of the request, absolute
    const char * config_path;  // NULL if none applies
    struct sp_config config;
    struct sp_database database;
    struct sp_bindings own_ranges; // of the user's file, which outrank a profile's settings
    struct sp_strings profile_parameters;
    struct sp_strings profile_configs; // if the profile is the user's own
    struct sp_model_plan model;
    struct sp_variants variants;
    size_t variant; // that the recipe is for
    struct sp_recipe recipe;
    struct sp_task task;
};

bool sp_plan_make(const struct sp_request * request, const char * cache, struct sp_plan * plan,
                  struct sp_error * error);
// `plan` is that of the first variant, before its rules are chosen.
bool sp_plan_vary(const struct sp_plan * plan, size_t variant, struct sp_plan * varied, struct sp_error * error);
// Leaves out of the recipe the files of architectures that are neither among `more` nor in a setting.
void sp_plan_omit_others(struct sp_plan * plan, const struct sp_strings * more, struct sp_scope * scope);

// The backends and devices that are meant.
struct sp_target sp_plan_target(const struct sp_plan * plan);
// A step of its own, since it reads ggml's kernels and a hook with nothing to check can do without.
struct sp_scope sp_plan_choose_rules(struct sp_plan * plan);
