#include "analyzer/plan/lint.h"

#include "analyzer/build/support.h"
#include "analyzer/lint/lint.h"
#include "analyzer/plan/recipe.h"
#include "analyzer/source/cache.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool choose_rules(const struct sp_strings * wanted, unsigned * rules, struct sp_error * error) {
    struct sp_strings ids = {0};
    for (unsigned i = 0; i < SP_N_LINT_RULES; i++) {
        SP_PUSH(&ids, sp_lint_rules[i].id);
        *rules |= (unsigned) (!*sp_lint_rules[i].options || sp_strings_contain(wanted, sp_lint_rules[i].id) ||
                              sp_strings_contain(wanted, "all"))
                  << i;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (!sp_strings_contain(&ids, wanted->items[i]) && !sp_equal(wanted->items[i], "all")) {
            return sp_fail(error, "--enable %s: give all, or one of %s", wanted->items[i], sp_strings_join(&ids, ", "));
        }
    }
    return true;
}

static bool add_job(const char * name, const struct sp_config * config, const struct sp_database * database,
                    struct sp_lint_jobs * jobs, struct sp_error * error) {
    const char * file = sp_path_resolve(".", name);
    bool is_header = sp_strings_match(SP_STRINGS("*.h", "*.hpp", "*.hh"), file);
    if (access(file, R_OK) != 0) {
        return sp_fail(error, "cannot read %s: %s", name, strerror(errno));
    }
    if (!is_header && !sp_is_c_source(file) && !sp_is_cpp_source(file)) {
        return sp_fail(error, "%s is no C or C++ file", name);
    }
    const struct sp_unit *like = sp_nearest_unit(database, file), *end = database->units.items + database->units.count;
    do { // once for each way in which it is compiled
        bool is_listed = like && sp_equal(like->file, file);
        struct sp_lint_job job = {{file, sp_path_resolve(".", "."),
                                   .is_cpp = is_header || is_listed ? !like || like->is_cpp : sp_is_cpp_source(file),
                                   .unity = is_listed ? like->unity : NULL},
                                  .may_not_parse = like && !is_listed};
        sp_unit_add_flags(&job.unit, like ? &like->flags : SP_STRINGS("-Iinclude", "-Isrc", "-Iggml/include"));
        sp_unit_add_flags(&job.unit, &config->compile_flags);
        SP_PUSH(jobs, job);
        like += like != NULL;
    } while (like && like < end && sp_equal(like->file, file));
    return true;
}

// A rule that is off finds nothing, so nothing is known of its exceptions.
static void drop_suppressions_of_others(struct sp_gate * gate, unsigned rules) {
    for (size_t i = 0; i < gate->suppressions.all.count * SP_N_LINT_RULES; i++) {
        struct sp_suppression * suppression = &gate->suppressions.all.items[i / SP_N_LINT_RULES];
        suppression->is_used |=
            !(rules >> i % SP_N_LINT_RULES & 1) && sp_equal(suppression->rule, sp_lint_rules[i % SP_N_LINT_RULES].id);
    }
}

struct sp_result sp_lint_request(const struct sp_request * request, struct sp_error * error) {
    const struct sp_title title = {sp_path_resolve(".", "."), "lint", .is_partial = true};
    struct sp_strings files = {0};
    struct sp_config config = {0};
    struct sp_database database = {0};
    struct sp_lint_jobs jobs = {0};
    struct sp_gate gate;
    unsigned rules = 0;
    const char * config_path = sp_request_config(request);
    if (!choose_rules(&request->lint_rules, &rules, error) ||
        (config_path && !sp_config_read(config_path, NULL, &config, error))) {
        return (struct sp_result) {0};
    }
    const char * build = request->build ? request->build : config.build;
    if ((build && !sp_database_read(build, &database, error)) || !sp_gate_open(&gate, request->gate, title, error)) {
        return (struct sp_result) {0};
    }
    sp_flags_sort(&request->flags, ".", &config.compile_flags, &config.link_flags);
    const char *cache = sp_cache_open(error), *header = cache ? sp_public_header_unpack(cache, error) : NULL;
    if (!header) {
        return (struct sp_result) {0};
    }
    SP_PUSH(&config.compile_flags, sp_format("-idirafter%s", header));
    for (size_t i = 0; i < (request->harness.count ? request->harness.count : database.units.count); i++) {
        const char * name = request->harness.count ? request->harness.items[i] : database.units.items[i].file;
        const char * file = sp_path_resolve(".", name);
        bool is_wanted = request->harness.count || (sp_file_exists(name) && !sp_strings_match(&config.exclude, name));
        if (is_wanted && !sp_strings_contain(&files, file) && add_job(name, &config, &database, &jobs, error)) {
            SP_PUSH(&files, file);
        }
    }
    if (error->message || !jobs.count) {
        sp_fail(error, "name the files to lint, or a compile database with -p");
        return (struct sp_result) {0};
    }
    struct sp_evidence evidence = sp_lint_files(&jobs, rules, title.root, error);
    for (size_t i = 0; i < files.count; i++) {
        sp_strings_add_once(&evidence.scope.files, files.items[i]);
    }
    gate.whole_files = evidence.scope.files;
    sp_gate_read_suppressions(&gate, &gate.whole_files, error);
    drop_suppressions_of_others(&gate, rules);
    return sp_gate_conclude(&gate, evidence, error);
}
