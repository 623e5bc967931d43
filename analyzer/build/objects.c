#include "analyzer/build/objects.h"

#include "analyzer/source/bitcode.h"
#include "analyzer/source/unity.h"
#include "base/file.h"
#include "base/log.h"
#include "base/process.h"

#include <ctype.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

struct queue {
    const struct sp_build_setup * setup;
    struct sp_jobs * jobs;
    struct sp_error * errors; // one for each job
    atomic_size_t next;
    atomic_bool failed;
};

void sp_jobs_add(struct sp_jobs * jobs, struct sp_unit unit, enum sp_treatment treatment) {
    struct sp_job job = {.treatment = treatment};
    SP_PUSH(&job.units, unit);
    SP_PUSH(jobs, job);
}

static struct sp_key object_key(const struct sp_build_setup * setup, struct sp_key bitcode,
                                const struct sp_instrumentation * options) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_text(&digest, bitcode.text);
    sp_digest_text(&digest, setup->instrumenter.text);
    sp_digest_bytes(&digest, (bool[]) {options->traced, options->calls_ggml, options->is_ggml, options->is_kernel}, 4);
    for (size_t i = 0; options->assumptions && i < options->assumptions->count; i++) {
        const struct sp_assumption * assumption = &options->assumptions->items[i];
        sp_digest_strings(&digest, &assumption->functions);
        sp_digest_bytes(&digest,
                        (char[]) {(char) assumption->scope, (char) assumption->independent, (char) assumption->is_data,
                                  (char) assumption->is_required},
                        4);
    }
    for (size_t i = 0; options->cuts && i < options->cuts->count; i++) {
        const struct sp_cut * cut = &options->cuts->items[i];
        sp_digest_strings(&digest, &cut->functions);
        sp_digest_text(&digest, cut->callee);
        sp_digest_bytes(&digest, (char[]) {(char) cut->moment, (char) cut->is_required}, 2);
    }
    return sp_digest_key(&digest);
}

static bool is_made(const struct sp_build_setup * setup, const char * path) {
    return setup->verifies ? sp_cache_holds(path) : sp_file_exists(path);
}

// `leader` is the unit whose first header is precompiled, or NULL.
static char * instrumented_object(const struct sp_build_setup * setup, const struct sp_compilation * compilation,
                                  const struct sp_unit * leader, bool traced, struct sp_error * error) {
    enum sp_origin origin = compilation->unit->origin;
    struct sp_instrumentation options = {traced,
                                         traced && origin <= SP_ORIGIN_PROJECT,
                                         origin == SP_ORIGIN_GGML,
                                         compilation->unit->is_kernel,
                                         traced && origin != SP_ORIGIN_SUPPORT ? setup->assumptions : NULL,
                                         origin != SP_ORIGIN_SUPPORT ? setup->cuts : NULL};
    char * path = sp_cache_path(setup->cache, object_key(setup, compilation->key, &options), ".o");
    if (is_made(setup, path)) {
        return path;
    }
    double start = sp_seconds();
    const char * bitcode = sp_compilation_bitcode(setup->cache, compilation,
                                                  leader ? sp_header_precompile(setup->cache, leader) : NULL, error);
    char * draft = sp_file_draft(path);
    struct sp_error problem = {0};
    bool made = bitcode &&
                (sp_instrument(bitcode, &options, draft, &problem) ||
                 sp_fail(error, "%s: %s", compilation->unit->file, problem.message)) &&
                sp_cache_publish(draft, path, error);
    unlink(draft);
    sp_log_stage(&start, "compile%s: %s", traced ? " and instrument" : "", compilation->unit->file);
    return made ? path : NULL;
}

static char * optimised_object(const struct sp_build_setup * setup, const struct sp_unit * unit,
                               struct sp_error * error) {
    struct sp_strings command = {0};
    SP_PUSH(&command, sp_tool("clang"));
    sp_strings_extend(&command, &unit->flags);
    sp_strings_extend(&command, SP_STRINGS("-O2", "-fPIE", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
                                           "-c", unit->file));
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_text(&digest, setup->support.text);
    sp_digest_strings(&digest, &command);
    char * path = sp_cache_path(setup->cache, sp_digest_key(&digest), ".o");
    if (is_made(setup, path)) {
        return path;
    }
    char *draft = sp_file_draft(path), *output = NULL;
    sp_strings_extend(&command, SP_STRINGS("-o", draft));
    bool made =
        sp_process_run(&command, NULL, &output) || sp_fail(error, "%s does not compile:\n%s", unit->file, output);
    return made && sp_cache_publish(draft, path, error) ? path : NULL;
}

static void add_inputs(struct sp_job * job, const struct sp_compilation * compilation) {
    sp_strings_extend(&job->inputs, &compilation->inputs);
    sp_strings_extend(&job->lookups, &compilation->lookups);
    job->has_unseen_inputs |= compilation->has_unseen_inputs;
}

// The compiler's first error as it can stand in a C string, or NULL if something else went wrong.
static char * first_error(const char * message) {
    const char * start = strstr(message, " does not compile:") ? strstr(message, " error: ") : NULL;
    char * text =
        start ? sp_format("%.*s", (int) strcspn(start + strlen(" error: "), "\n"), start + strlen(" error: ")) : NULL;
    for (char * c = text; c && *c; c++) {
        *c = (char) (isprint((unsigned char) *c) && !strchr("\"\\?", *c) ? *c : ' ');
    }
    return text;
}

// With a stand-in, a failure is remembered.
static const char * compiled_object(const struct sp_build_setup * setup, struct sp_job * job,
                                    const struct sp_unit * unit, struct sp_error * error) {
    struct sp_compilation compilation;
    if (!sp_compilation_prepare(setup->cache, unit, setup->only_lists, &compilation, error)) {
        return NULL;
    }
    add_inputs(job, &compilation);
    if (setup->only_lists) {
        return "";
    }
    const char * marker = sp_cache_path(setup->cache, compilation.key, ".failed");
    error->message = unit->stand_in ? sp_file_read(marker, NULL) : NULL;
    const char * object = error->message ? NULL
                                         : instrumented_object(setup, &compilation, unit->shares_header ? unit : NULL,
                                                               job->treatment == SP_TREATMENT_TRACED, error);
    if (unit->stand_in && error->message && first_error(error->message) && !strstr(error->message, "No space")) {
        sp_file_write(marker, error->message, strlen(error->message), &(struct sp_error) {0});
    }
    return object;
}

static const char * unit_object(const struct sp_build_setup * setup, struct sp_job * job, const struct sp_unit * unit,
                                struct sp_error * error) {
    if (job->treatment == SP_TREATMENT_OPTIMISED) {
        return optimised_object(setup, unit, error);
    }
    struct sp_error problem = {0};
    const char * object = compiled_object(setup, job, unit, &problem);
    const char * reason = !object && unit->stand_in ? first_error(problem.message) : NULL;
    if (reason) {
        struct sp_unit other = *unit;
        other.file = unit->stand_in;
        other.stand_in = NULL;
        job->compile_error = reason;
        sp_unit_add_flags(&other, SP_STRINGS(sp_format("-DSP_COMPILE_ERROR=\"%s\"", reason)));
        object = compiled_object(setup, job, &other, &(struct sp_error) {0});
    }
    if (!object) {
        sp_fail(error, "%s", problem.message);
    }
    return object;
}

// NULL if the units do not compile together, as when two define the same static name. That is remembered.
static const char * group_object(const struct sp_build_setup * setup, struct sp_job * job) {
    char * text = NULL;
    for (size_t i = 0; i < job->units.count; i++) {
        if (strpbrk(job->units.items[i].file, "\"\\\n")) {
            return NULL;
        }
        sp_append(&text, "#include \"%s\"\n", job->units.items[i].file);
    }
    text = job->units.items->unity ? sp_unity_text(&job->units) : text;
    const struct sp_unit * leader = NULL; // if the text starts with it, its first header can be precompiled
    for (size_t i = 0; i < job->units.count; i++) {
        leader = sp_starts_with(text, sp_format("#include \"%s\"\n", job->units.items[i].file)) ? &job->units.items[i]
                                                                                                : leader;
    }
    struct sp_error ignored = {0};
    struct sp_unit group = job->units.items[0];
    struct sp_compilation compilation;
    group.file = sp_cache_store_text(setup->cache, text, group.is_cpp ? ".cpp" : ".c", &ignored);
    if (!group.file || !sp_compilation_prepare(setup->cache, &group, setup->only_lists, &compilation, &ignored)) {
        return NULL;
    }
    add_inputs(job, &compilation);
    if (setup->only_lists) {
        return "";
    }
    const char * marker = sp_cache_path(setup->cache, compilation.key, ".apart");
    char * object = sp_file_exists(marker) ? NULL
                                           : instrumented_object(setup, &compilation, leader,
                                                                 job->treatment == SP_TREATMENT_TRACED, &ignored);
    if (ignored.message) {
        sp_file_write(marker, "", 0, &ignored);
    }
    return object;
}

static bool run_job(const struct sp_build_setup * setup, struct sp_job * job, struct sp_error * error) {
    const char * together = job->units.count > 1 || job->units.items->unity ? group_object(setup, job) : NULL;
    if (together) {
        SP_PUSH(&job->objects, together);
        return true;
    }
    for (size_t i = 0; i < job->units.count; i++) {
        const char * object = unit_object(setup, job, &job->units.items[i], error);
        if (!object) {
            return false;
        }
        SP_PUSH(&job->objects, object);
    }
    return true;
}

static void * work(void * context) {
    struct queue * queue = context;

    for (size_t i; !queue->failed && (i = queue->next++) < queue->jobs->count;) {
        sp_progress("compiling %zu of %zu", i + 1, queue->jobs->count);
        if (!run_job(queue->setup, &queue->jobs->items[i], &queue->errors[i])) {
            queue->failed = true;
        }
    }
    return NULL;
}

bool sp_objects_make(const struct sp_build_setup * setup, struct sp_jobs * jobs, struct sp_error * error) {
    struct queue queue = {.setup = setup, .jobs = jobs, .errors = sp_allocate(jobs->count, sizeof *error)};
    sp_run_on_all_cores(work, &queue);
    for (size_t i = 0; i < jobs->count; i++) {
        if (queue.errors[i].message) {
            return sp_fail(error, "%s", queue.errors[i].message);
        }
    }
    return true;
}
