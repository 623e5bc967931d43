#include "analyzer/plan/advice.h"

#include "analyzer/plan/harness.h"
#include "base/log.h"
#include "base/process.h"

#include <ctype.h>
#include <math.h>

#define ADVICE_SECONDS 30.0

struct changes SP_LIST(struct sp_assignment);

// The neighbour that passed its own stage; then each usual value that the line departs from; then all of those.
static struct changes changes_to_try(const struct sp_plan * plan, const struct sp_finding * finding) {
    const struct sp_bindings * resolved = &plan->model.invocation.resolved;
    struct changes changes = {0};
    struct sp_assignment all = {0};
    SP_PUSH(&changes, finding->works);
    for (const struct sp_binding * next = resolved->items; next < resolved->items + resolved->count; next++) {
        const char * usual = sp_bindings_get(&plan->config.defaults, next->name);
        if (usual && !sp_equal(usual, next->text)) {
            struct sp_assignment one = {0};
            SP_PUSH(&one, (struct sp_value) {next->name, isdigit((unsigned char) *usual) ? NULL : usual,
                                             strtoll(usual, NULL, 10)});
            if (sp_model_plan_advice(&plan->model, &(struct sp_assignment) {0}, &one, false)) {
                SP_PUSH(&changes, one);
                SP_PUSH(&all, one.items[0]);
            }
        }
    }
    SP_PUSH(&changes, all);
    return changes;
}

static bool is_proved(const struct sp_plan * plan, const char * command, double seconds) {
    const struct sp_request * own = plan->request;
    struct sp_request request = {.flags = own->flags,
                                 .rules = own->rules,
                                 .build = own->build,
                                 .config = own->config,
                                 .profile = own->profile,
                                 .arch = own->arch,
                                 .model = own->model,
                                 .projector = own->projector,
                                 .mmproj = own->mmproj,
                                 .arguments = command,
                                 .profiles = own->profiles,
                                 .target = own->target,
                                 .n_audits = own->n_audits,
                                 .timeout = seconds,
                                 .gate = {.no_baseline = true, .accepts_nothing = true},
                                 .is_trial = true};
    for (size_t i = 0; i < own->ranges.count; i++) {
        if (sp_strings_contain(&plan->config.as_profile.model_parameters, own->ranges.items[i].name)) {
            SP_PUSH(&request.ranges, own->ranges.items[i]);
        }
    }
    struct sp_error error = {0};
    sp_progress("trying another command line");
    return sp_check_harness(&request, plan->recipe.cache, &error).verdict == SP_PROVED && !error.message;
}

void sp_advise(const struct sp_plan * plan, struct sp_findings * findings) {
    double deadline = sp_seconds() + fmin(ADVICE_SECONDS, plan->task.timeout / 2);
    struct sp_strings passing = {0}, failing = {0};
    for (struct sp_finding * finding = findings->items; finding < findings->items + findings->count; finding++) {
        struct changes changes = plan->request->is_trial ? (struct changes) {0} : changes_to_try(plan, finding);
        finding->works.count = 0;
        for (size_t i = 0; i < changes.count && !finding->working_command; i++) {
            const char * command = sp_model_plan_advice(&plan->model, &finding->witness, &changes.items[i], false);
            if (!command || sp_strings_contain(&failing, command)) {
                continue;
            }
            if (sp_strings_contain(&passing, command) ||
                (sp_seconds() < deadline && is_proved(plan, command, deadline - sp_seconds()))) {
                SP_PUSH(&passing, command);
                finding->works = changes.items[i];
                finding->working_command =
                    sp_model_plan_advice(&plan->model, &finding->witness, &changes.items[i], true);
            } else {
                SP_PUSH(&failing, command);
            }
        }
    }
}
