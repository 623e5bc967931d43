#include "analyzer/plan/reuse.h"

#include "analyzer/gate/anchor.h"
#include "analyzer/plan/question.h"
#include "analyzer/plan/reads.h"
#include "analyzer/report/report.h"
#include "analyzer/source/cache.h"
#include "base/file.h"
#include "base/json.h"

#include <string.h>
#include <unistd.h>

bool sp_reuse_open(struct sp_reuse * reuse, const struct sp_plan * plan, const struct sp_program * program,
                   struct sp_error * error) {
    const struct sp_request * request = plan->request;
    // A user's libraries are in no key, and the other two are wanted for what the runs do on the way.
    bool applies = (request->reuse || request->changed) && !plan->recipe.link_flags.count &&
                   !program->inputs.is_incomplete && !request->coverage && !request->save_models;
    *reuse = (struct sp_reuse) {.plan = applies ? plan : NULL};

    return !applies || sp_ledger_read(program, &reuse->ledger, error);
}

// It covers the record's own text too, so that a damaged one is not used.
static const char * seal_of(struct sp_reuse * reuse, const json_t * content) {
    struct sp_function_names functions = {0};
    struct sp_strings reads = sp_json_read_texts(json_object_get(content, "reads"));
    const json_t * names = json_object_get(content, "functions");
    for (size_t i = 0; i < json_array_size(names); i++) {
        SP_PUSH(&functions, (uint64_t) json_integer_value(json_array_get(names, i)));
    }
    char * text = json_dumps(content, JSON_COMPACT);
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_strings(&digest, SP_STRINGS(text, sp_ledger_key(&reuse->ledger, &functions).text));
    free(text);
    free(functions.items);
    for (char ** variable = environ; reuse->ledger.reads_environment && *variable; variable++) {
        sp_digest_text(&digest, *variable);
    }
    for (size_t i = 0; i < reads.count; i++) {
        const char * state = sp_read_state(reuse->plan, reads.items[i]);
        if (!state) {
            return NULL;
        }
        sp_digest_text(&digest, state);
    }
    return sp_format("%s", sp_digest_key(&digest).text);
}

static const char * record_path(const struct sp_reuse * reuse, const struct sp_task * task) {
    return sp_cache_path(reuse->plan->recipe.cache, sp_question_of_part(reuse->plan, task), ".proof");
}

// Which of the lines with the finding's text it is on, and how many there are.
static json_t * position_of(const struct sp_finding * finding) {
    struct sp_line_numbers lines = sp_lines_like(finding->place.file ? finding->place.file : "", finding->source);
    size_t at = 0;
    while (at < lines.count && lines.items[at] != finding->place.line) {
        at++;
    }
    free(lines.items);
    return json_pack("[I, I]", (json_int_t) at, (json_int_t) lines.count);
}

static bool follow_line(struct sp_finding * finding, const json_t * position) {
    struct sp_line_numbers lines = sp_lines_like(finding->place.file ? finding->place.file : "", finding->source);
    size_t at = (size_t) json_integer_value(json_array_get(position, 0));
    finding->place.line = at < lines.count ? lines.items[at] : finding->place.line;
    free(lines.items);
    return lines.count == (size_t) json_integer_value(json_array_get(position, 1));
}

bool sp_reuse_load(struct sp_reuse * reuse, const struct sp_task * task, struct sp_gate * gate,
                   struct sp_evidence * evidence) {
    struct sp_error ignored = {0};
    json_t *record = reuse->plan ? sp_json_load(record_path(reuse, task), SP_MAX_REPORT_BYTES, &ignored) : NULL,
           *content = json_object_get(record, "content");
    const char * seal = content ? seal_of(reuse, content) : NULL;
    struct sp_result old = {.title.root = gate->title.root};
    bool holds = seal && sp_equal(seal, sp_json_read_text(record, "seal", "")) &&
                 sp_result_from_json(json_object_get(content, "report"), "", &old, &ignored);
    for (size_t i = 0; holds && i < old.findings.count; i++) {
        holds = follow_line(&old.findings.items[i], json_array_get(json_object_get(content, "positions"), i)) &&
                !sp_gate_judge(gate, &old.findings.items[i]);
    }
    if (holds) {
        *evidence = sp_evidence_of(&old);
        evidence->stats.n_reused = 1;
        task->dependencies->reads = sp_json_read_texts(json_object_get(content, "reads"));
    }
    return holds;
}

// What cannot be kept costs only time.
static void keep(const char * path, json_t * value) {
    char * text = json_dumps(value, JSON_COMPACT);
    sp_file_write(path, text, strlen(text), &(struct sp_error) {0});
    free(text);
    json_decref(value);
}

void sp_reuse_store(struct sp_reuse * reuse, const struct sp_task * task, const struct sp_evidence * evidence) {
    if (!reuse->plan) {
        return;
    }
    const struct sp_strings * reads = &task->dependencies->reads;

    bool is_complete = !task->dependencies->is_incomplete && !evidence->undecided.count;
    for (size_t i = 0; i < reads->count; i++) {
        is_complete &= sp_equal(json_string_value(sp_json_text(reads->items[i])), reads->items[i]);
    }
    if (!is_complete) {
        return;
    }
    struct sp_evidence kept = *evidence;
    json_t *positions = json_array(), *functions = json_array();
    kept.findings = (struct sp_findings) {0};
    kept.stats.n_runs = kept.stats.n_solver_calls = 0;
    kept.stats.explore_seconds = 0;
    for (const struct sp_finding * f = evidence->findings.items;
         f < evidence->findings.items + evidence->findings.count; f++) {
        SP_PUSH(&kept.findings,
                (struct sp_finding) {f->rule, f->message, .effect = f->effect, .place = f->place, .witness = f->witness,
                                     .aborts = f->aborts, .subjects = f->subjects, .points = f->points,
                                     .source = f->source, .ordinal = f->ordinal, .fingerprint = f->fingerprint});
        json_array_append_new(positions, position_of(f));
    }
    struct sp_function_names names = sp_ledger_reached(&reuse->ledger, task->dependencies);
    for (size_t i = 0; i < names.count; i++) {
        json_array_append_new(functions, json_integer((json_int_t) names.items[i]));
    }
    free(names.items);
    struct sp_result result = sp_result_of((struct sp_title) {.root = reuse->plan->title.root}, &kept);
    json_t * content = json_pack("{s:o, s:o, s:o, s:o}", "functions", functions, "reads", sp_json_texts(reads),
                                 "positions", positions, "report", sp_result_to_json(&result, true));
    keep(record_path(reuse, task), json_pack("{s:s?, s:o}", "seal", seal_of(reuse, content), "content", content));
}
