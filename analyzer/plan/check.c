#include "analyzer/plan/check.h"

#include "analyzer/capture/check.h"
#include "analyzer/gate/shards.h"
#include "analyzer/plan/harness.h"
#include "analyzer/plan/lint.h"
#include "analyzer/report/report.h"
#include "analyzer/source/cache.h"
#include "analyzer/trace/support.h"
#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "rules/node.h"
#include "runtime/tally.h"
#include "runtime/target.h"

// Those of the request and of the configuration. `*path` is NULL if there are none.
static bool build_rules(const struct sp_request * request, const char * cache, const char ** path,
                        struct sp_error * error) {
    struct sp_config config = {0};
    const char * file = request->config ? request->config : sp_file_exists(SP_CONFIG_FILE) ? SP_CONFIG_FILE : NULL;
    if (file && !sp_config_read(file, &config, error)) {
        return false;
    }
    for (size_t i = 0; i < request->rules.count; i++) {
        sp_strings_add_once(&config.rules, sp_path_resolve(".", request->rules.items[i]));
    }
    *path = config.rules.count ? sp_rules_library_build(cache, &config.rules, error) : NULL;
    return !error->message;
}

bool sp_request_environment(const struct sp_request * request, const char * cache, struct sp_strings * environment,
                            struct sp_error * error) {
    const char * rules = NULL;
    bool built = build_rules(request, cache, &rules, error);
    const char * backend = request->backend || !request->cuda_arch ? request->backend : "cuda";
    const char * variables[][2] = {{SP_BACKEND_VARIABLE, backend},
                                   {SP_CUDA_ARCH_VARIABLE, request->cuda_arch},
                                   {SP_AS_OF_VARIABLE, request->as_of},
                                   {SP_RULES_VARIABLE, rules}};
    for (size_t i = 0; i < SP_COUNT(variables); i++) {
        if (variables[i][1]) {
            SP_PUSH(environment, sp_format("%s=%s", variables[i][0], variables[i][1]));
        }
    }
    return built;
}

bool sp_names_captures(const struct sp_request * request) {
    bool all = request->harness.count > 0;
    for (size_t i = 0; i < request->harness.count; i++) {
        all &= !sp_is_c_source(request->harness.items[i]) && !sp_is_cpp_source(request->harness.items[i]);
    }
    return all;
}

static bool check_captures(const struct sp_request * request, const char * cache, struct sp_result * result,
                           struct sp_error * error) {
    if (request->ranges.count || request->arch || request->full || request->build || request->flags.count ||
        request->model || request->arguments || request->save_models || request->coverage || request->changed ||
        request->shard.count || request->certificate) {
        return sp_fail(error, "%s is no C or C++ source, and a captured graph has no ranges and is not compiled",
                       request->harness.items[0]);
    }
    if (request->capture) {
        return sp_fail(error, "--capture takes the graphs of a harness, and %s is no C or C++ source",
                       request->harness.items[0]);
    }
    struct sp_capture_options options = {request->backend, request->cuda_arch, request->as_of, NULL};
    struct sp_gate gate;
    result->name = "captures";
    if (!build_rules(request, cache, &options.rules, error) || !sp_gate_open(&gate, request->gate, result, error) ||
        !sp_captures_check(&request->harness, &options, result, error)) {
        return false;
    }
    return sp_gate_conclude(&gate, result, error);
}

static struct sp_result outcome_of(const struct sp_result * result, const struct sp_error * error) {
    sp_progress("%s", "");
    return error->message ? (struct sp_result) {.verdict = SP_ERROR, .error = error->message} : *result;
}

struct sp_result sp_check(const struct sp_request * request) {
    struct sp_error error = {0};
    struct sp_result result = {.root = sp_path_resolve(".", ".")};
    const char * cache = sp_cache_open(&error);
    if (!cache || !(sp_names_captures(request) ? check_captures : sp_check_harness)(request, cache, &result, &error)) {
        sp_fail(&error, "the check stopped with no reason given");
    }
    for (size_t i = 0; i < result.operations.count; i++) {
        if (!sp_has_kernel_rules(result.operations.items[i])) {
            SP_PUSH(&result.no_kernel_rules, result.operations.items[i]);
        }
    }
    return outcome_of(&result, &error);
}

struct sp_result sp_lint(const struct sp_request * request) {
    struct sp_error error = {0};
    struct sp_result result = {.root = sp_path_resolve(".", "."), .name = "lint", .is_partial = true};
    sp_lint_request(request, &result, &error);
    return outcome_of(&result, &error);
}

struct sp_result sp_merge(const struct sp_request * request) {
    const struct sp_strings * paths = &request->harness;
    struct sp_error error = {0};
    struct sp_result whole = {.root = sp_path_resolve(".", ".")}, *shards = sp_allocate(paths->count, sizeof *shards);
    struct sp_gate gate;
    for (size_t i = 0; i < paths->count && !error.message; i++) {
        shards[i].root = whole.root;
        sp_result_from_json(sp_json_load(paths->items[i], SP_MAX_REPORT_BYTES, &error), paths->items[i], &shards[i],
                            &error);
    }
    if (!paths->count) {
        sp_fail(&error, "name the shards' reports: shapeproof merge shard-*.json");
    }
    if (!error.message && sp_shards_merge(shards, paths, &whole, &error) &&
        (!whole.is_partial || !request->gate.writes_baseline ||
         sp_fail(&error, "--write-baseline needs every shard, and one is missing")) &&
        sp_gate_open(&gate, request->gate, &whole, &error)) {
        sp_gate_conclude(&gate, &whole, &error);
    }
    return outcome_of(&whole, &error);
}
