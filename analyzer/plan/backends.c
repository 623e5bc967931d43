#include "analyzer/plan/backends.h"

#include <string.h>

#include "analyzer/amend/amender.h"
#include "analyzer/dispatch/backends.h"
#include "analyzer/dispatch/files.h"

// What a backend declines falls to the CPU.
static unsigned backends_with_source(const struct sp_plan * plan) {
    struct sp_target target = sp_plan_target(plan);
    unsigned backends = 0;
    for (unsigned i = 0; i < SP_N_BACKENDS && !plan->request->target.as_of; i++) {
        bool is_meant = target.devices[i] || (i == SP_BACKEND_cpu && !plan->request->operations);
        backends |= is_meant && sp_backend_has_source(&plan->recipe, i) ? 1U << i : 0;
    }
    return backends;
}

struct sp_strings sp_plan_backend_files(const struct sp_plan * plan) {
    struct sp_strings files = {0};
    for (unsigned i = SP_BACKEND_cpu + 1, backends = backends_with_source(plan); i < SP_N_BACKENDS; i++) {
        if (backends >> i & 1) {
            struct sp_strings own = sp_backend_files(sp_backend_folder(&plan->recipe, i));
            sp_strings_extend(&files, &own);
        }
    }
    return files;
}

static const char * first_error(const char * message) {
    const char * line = strstr(message, "error: ");
    line = line ? line + strlen("error: ") : message;
    return sp_format("its source does not build as host code (%.*s)", (int) strcspn(line, "\n"), line);
}

static struct sp_amender * make_amender(struct sp_plan * plan, unsigned * backends) {
    struct sp_target target = sp_plan_target(plan);
    struct sp_recipe * recipe = sp_allocate(1, sizeof *recipe);
    struct sp_program * program = sp_allocate(1, sizeof *program);
    struct sp_error error = {0};
    if (*backends && sp_dispatch_recipe(&plan->recipe, *backends, SP_FOR_KINDS, recipe, &error)) {
        sp_strings_extend(&recipe->environment, &plan->recipe.environment);
        sp_program_build(recipe, true, program, &error);
    }
    *backends = error.message ? 0 : *backends;
    SP_PUSH(&plan->recipe.environment, SP_TRACED_VARIABLE "=1");
    return sp_amender_make(program, *backends, &target,
                           error.message ? first_error(error.message) : "its source is not in the tree");
}

void sp_plan_trace_backends(struct sp_plan * plan, struct sp_scope * scope) {
    unsigned backends = backends_with_source(plan);
    if (plan->request->operations) {
        scope->kernels.backends.count = 0;
    } else if (plan->recipe.ggml.folder && !plan->request->target.as_of) {
        plan->task.amender = make_amender(plan, &backends);
    } else {
        struct sp_target target = sp_plan_target(plan);
        plan->task.amender = sp_amender_make(NULL, 0, &target, NULL);
    }
    for (unsigned i = 0; i < SP_N_BACKENDS; i++) {
        if (backends >> i & 1) {
            SP_PUSH(&scope->kernels.traced, sp_backends[i]->name);
        }
    }
    if (backends) {
        SP_PUSH(&scope->limits, SP_REMARK(DEVICES, NULL));
    }
    if (plan->request->operations && !plan->request->full) {
        SP_PUSH(&scope->limits, SP_REMARK(LONG_TOGETHER, NULL));
    }
}
