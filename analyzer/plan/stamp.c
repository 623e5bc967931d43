#include "analyzer/plan/stamp.h"

#include "analyzer/plan/question.h"
#include "analyzer/plan/reads.h"
#include "analyzer/source/cache.h"
#include "analyzer/source/observer.h"
#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "rules/history.h"

#include "analyzer/plan/backends.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_STAMP_BYTES = 256 << 20 };

// A path need not be UTF-8, and one that is not then counts as changed.
static void put(json_t * stamp, char kind, const char * name, const char * state) {
    const char * key = sp_format("%c%s", kind, name);
    json_t * text = sp_json_text(key);
    bool is_known = state && sp_equal(json_string_value(text), key);
    json_object_set_new(stamp, json_string_value(text),
                        is_known ? json_string(sp_key_of(state, strlen(state)).text) : json_null());
    json_decref(text);
}

static void put_files(json_t * stamp, const struct sp_strings * paths) {
    for (size_t i = 0; i < paths->count; i++) {
        if (paths->items[i] && sp_file_exists(paths->items[i])) {
            const char * path = sp_path_resolve(".", paths->items[i]);
            put(stamp, SP_LOOKUP_PATH, path, sp_key_of_path(path).text);
        }
    }
}

static void put_flags(json_t * stamp, const struct sp_units * units) {
    for (const struct sp_unit * unit = units->items; unit < units->items + units->count; unit++) {
        struct sp_digest digest;
        sp_digest_start(&digest);
        sp_digest_strings(&digest, &unit->flags);
        put(stamp, SP_STAMP_FLAGS, unit->file, sp_digest_key(&digest).text);
    }
}

// Those that are linked, by their paths or by -l and -L.
static struct sp_strings libraries_of(const struct sp_strings * flags) {
    struct sp_strings paths = {0};
    for (size_t i = 0; i < flags->count; i++) {
        if (*flags->items[i] != '-') {
            SP_PUSH(&paths, flags->items[i]);
        }
        for (size_t j = 0; sp_starts_with(flags->items[i], "-L") && j < flags->count; j++) {
            if (sp_starts_with(flags->items[j], "-l")) {
                SP_PUSH(&paths, sp_format("%s/lib%s.a", flags->items[i] + 2, flags->items[j] + 2));
                SP_PUSH(&paths, sp_format("%s/lib%s.so", flags->items[i] + 2, flags->items[j] + 2));
            }
        }
    }
    return paths;
}

json_t * sp_stamp_take(const struct sp_plan * plan, const struct sp_program_inputs * inputs) {
    json_t * stamp = json_object();
    const char * baseline = plan->request->gate.baseline ? plan->request->gate.baseline : SP_BASELINE_FILE;
    struct sp_strings reads = sp_reads_known(plan), libraries = libraries_of(&plan->recipe.link_flags),
                      backends = sp_plan_backend_files(plan);
    for (size_t i = 0; i < reads.count; i++) {
        const char *read = reads.items[i], *name = read + (*read != 0);
        put(stamp, *read, *name == '/' ? sp_path_resolve_absent(name) : name, sp_read_state(plan, read));
    }
    put_files(stamp, &inputs->sources);
    put_files(stamp, &inputs->lookups);
    put_files(stamp, &libraries);
    put_files(stamp, &backends);
    put_files(stamp, &plan->profile_configs);
    put_files(stamp, SP_STRINGS(plan->config_path, sp_output_is_stream(baseline) ? NULL : baseline));
    for (size_t i = 0; plan->recipe.ggml.folder && i < SP_N_CHANGES; i++) {
        put_files(stamp, SP_STRINGS(sp_format("%s/%s", plan->recipe.ggml.folder, sp_changes[i].file)));
    }
    put_flags(stamp, &plan->recipe.harness);
    put_flags(stamp, &plan->recipe.project);
    return stamp;
}

static const char * stamp_path(const struct sp_plan * plan) {
    return sp_cache_path(plan->recipe.cache, sp_question_of_command(plan), ".stamp");
}

json_t * sp_stamp_load(const struct sp_plan * plan) {
    return sp_json_load(stamp_path(plan), MAX_STAMP_BYTES, &(struct sp_error) {0});
}

// What cannot be kept costs only time.
void sp_stamp_store(const struct sp_plan * plan, const json_t * stamp) {
    char * text = json_dumps(stamp, JSON_COMPACT);
    sp_file_write(stamp_path(plan), text, strlen(text), &(struct sp_error) {0});
    free(text);
}

static const char * run_path(const struct sp_plan * plan, const json_t * stamp) {
    char * text = json_dumps(stamp, JSON_COMPACT | JSON_SORT_KEYS);
    const char * path = sp_format("%s.%s", stamp_path(plan), sp_key_of(text, strlen(text)).text);
    free(text);
    return path;
}

bool sp_stamp_was_run(const struct sp_plan * plan, const json_t * stamp) {
    return sp_file_exists(run_path(plan, stamp));
}

void sp_stamp_note_run(const struct sp_plan * plan, const json_t * stamp) {
    sp_file_write(run_path(plan, stamp), "", 0, &(struct sp_error) {0});
}
