// SARIF 2.1.0, with what GitHub's code scanning reads. That ignores `suppressions`, so accepted findings are left out.
#include "analyzer/report/report.h"

#include "analyzer/config/config.h"
#include "analyzer/lint/rules.h"
#include "analyzer/report/terminal.h"
#include "analyzer/report/wording.h"
#include "analyzer/source/digest.h"
#include "analyzer/source/lines.h"
#include "analyzer/source/unit.h"
#include "base/file.h"
#include "base/json.h"
#include "base/version.h"

#include <ctype.h>
#include <string.h>

struct log {
    const struct sp_result * result;
    json_t *rules, *results;
    struct sp_strings rule_ids;
};

static const struct sp_rule_entry other_rules[] = {
    {"undecided", SP_EFFECT_MAY_FAIL, "Part of the ranges was neither proved nor seen to fail.", "", "",
     "Narrow the ranges, raise --timeout, or add an assumption."},
    {"stale-exception", SP_EFFECT_MAY_FAIL, "A suppression or an entry of the baseline matches no finding.", "", "",
     "Delete the comment, or write the baseline again."}};

static json_t * text_object(const char * text) {
    return json_pack("{s:o}", "text", sp_json_text(text));
}

static json_t * describe_rule(const char * id, const char * level) {
    const struct sp_rule_entry * rule = sp_any_rule_find(id);
    for (size_t i = 0; i < SP_COUNT(other_rules); i++) {
        rule = sp_equal(other_rules[i].id, id) ? &other_rules[i] : rule;
    }
    const struct sp_rule_entry own = {
        id, SP_EFFECT_ABORTS, "A rule of the project's own.", "", "", "See the file that `rules` names."};
    rule = rule ? rule : &own;
    const char *stop = strstr(rule->reason, ". "),
               *example = *rule->example ? sp_format("\n\n    %s", rule->example) : "";
    const char * help = sp_format("%s%s\n\n%s", rule->reason, example, rule->fix);
    return json_pack(
        "{s:o, s:o, s:o, s:{s:s, s:s}, s:{s:s}, s:{s:[s], s:s}}", "id", sp_json_text(id), "shortDescription",
        text_object(stop ? sp_format("%.*s", (int) (stop + 1 - rule->reason), rule->reason) : rule->reason),
        "fullDescription", text_object(rule->reason), "help", "text", help, "markdown", help, "defaultConfiguration",
        "level", level, "properties", "tags", "correctness", "precision",
        sp_starts_with(id, "lint-") ? "high" : "very-high");
}

static char * uri_of(const char * path) {
    char * uri = sp_format("%s", *path == '/' ? "file://" : "");
    for (const unsigned char * c = (const unsigned char *) path; *c; c++) {
        sp_append(&uri, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    }
    return uri;
}

// clang counts bytes, and the run declares code points.
static int column_at(const char * line, size_t bytes) {
    int column = 1;
    for (size_t i = 0; i < bytes && line[i]; i++) {
        column += (line[i] & 0xC0) != 0x80;
    }
    return column;
}

// Code scanning refuses a result with no location, so one that has none goes to the top of the configuration.
static json_t * location_of(const struct sp_result * result, struct sp_place place, const char * message) {
    const char * path = place.file ? sp_path_shorten(place.file, result->title.root)
                        : sp_is_c_source(result->title.name) || sp_is_cpp_source(result->title.name)
                            ? sp_path_shorten(result->title.name, result->title.root)
                            : SP_CONFIG_FILE;
    const char * line = place.file ? sp_line_at(place.file, place.line) : "";
    int number = place.line > 0 ? place.line : 1,
        start = *line              ? column_at(line, place.column > 0 ? (size_t) place.column - 1 : 0)
                : place.column > 0 ? place.column
                                   : 1;
    int end = column_at(line, strlen(line));
    return json_pack("{s:{s:{s:s, s:s*}, s:{s:i, s:i, s:i, s:i}}, s:o*}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(path), "uriBaseId", *path == '/' ? NULL : "%SRCROOT%", "region", "startLine", number,
                     "startColumn", start, "endLine", number, "endColumn", end > start ? end : start + 1, "message",
                     message ? text_object(message) : NULL);
}

// In a message, brackets start a link and braces a placeholder.
static json_t * message_of(const char * text) {
    char * escaped = sp_format("%s", "");
    for (const char * c = text; *c; c++) {
        sp_append(&escaped, "%s%c", strchr("[]\\", *c) ? "\\" : *c == '{' ? "{" : *c == '}' ? "}" : "", *c);
    }
    return text_object(escaped);
}

static json_t * add_result(struct log * log, const char * rule, const char * level, const char * text,
                           struct sp_place place, const char * fingerprint) {
    size_t index = 0;
    while (index < log->rule_ids.count && !sp_equal(log->rule_ids.items[index], rule)) {
        index++;
    }
    if (index == log->rule_ids.count) {
        SP_PUSH(&log->rule_ids, rule);
        json_array_append_new(log->rules, describe_rule(rule, level));
    }
    json_t * entry = json_pack("{s:o, s:I, s:s, s:o, s:[o], s:{s:s, s:s}}", "ruleId", sp_json_text(rule), "ruleIndex",
                               (json_int_t) index, "level", level, "message", message_of(text), "locations",
                               location_of(log->result, place, NULL), "partialFingerprints", "primaryLocationLineHash",
                               fingerprint, "shapeproof/v1", fingerprint);
    json_array_append_new(log->results, entry);
    return entry;
}

static void add_finding(struct log * log, const struct sp_finding * finding) {
    char * text = sp_format("%s.", finding->message);
    if (finding->witness.count) {
        sp_append(&text, " It fails when %s; for example %s.",
                  finding->extent.formula ? sp_cause_text(log->result, finding) : "?", sp_example_text(finding));
    }
    if (finding->remark.kind) {
        sp_append(&text, " New: %s.", sp_remark_text(log->result, finding->remark));
    }
    json_t *entry = add_result(log, finding->rule, "error", text, sp_headline_of(finding), finding->fingerprint),
           *steps = json_array(), *related = json_array();
    for (size_t i = finding->trace.count; i-- > 0;) {
        struct sp_place frame = finding->trace.items[i];
        const char * step = i ? sp_format("in %s", frame.function ? frame.function : "?") : finding->message;
        json_array_append_new(steps, json_pack("{s:o, s:I}", "location", location_of(log->result, frame, step),
                                               "nestingLevel", (json_int_t) (finding->trace.count - 1 - i)));
    }
    for (size_t i = 0; i < finding->tensors.count + (finding->rounded_at.count > 0); i++) {
        bool is_tensor = i < finding->tensors.count;
        struct sp_place place = is_tensor ? finding->tensors.items[i].made_at : finding->rounded_at.items[0];
        if (place.file) {
            json_t * location = location_of(log->result, place,
                                            is_tensor ? sp_format("%s is made here", finding->tensors.items[i].role)
                                                      : "a size is rounded here");
            json_object_set_new(location, "id", json_integer((json_int_t) i + 1));
            json_array_append_new(related, location);
        }
    }
    json_object_set_new(entry, "relatedLocations", related);
    if (json_array_size(steps)) {
        json_object_set_new(entry, "codeFlows", json_pack("[{s:[{s:O}]}]", "threadFlows", "locations", steps));
    }
    json_decref(steps);
}

static void add_note(struct log * log, const char * rule, const char * text, struct sp_place place) {
    const char * key = sp_format("%s %s", place.file ? sp_path_shorten(place.file, log->result->title.root) : "", text);
    add_result(log, rule, "warning", text, place, sp_key_of(key, strlen(key)).text);
}

void sp_report_sarif(const struct sp_result * result, FILE * stream) {
    struct log log = {result, json_array(), json_array(), {0}};
    for (size_t i = 0; i < result->findings.count; i++) {
        add_finding(&log, &result->findings.items[i]);
    }
    for (const struct sp_undecided * part = result->undecided.items;
         part < result->undecided.items + result->undecided.count; part++) {
        add_note(&log, other_rules[0].id,
                 sp_format("Undecided: %s, in %s.", sp_reason_text(result, part), sp_remark_text(result, part->part)),
                 part->place);
    }
    for (size_t i = 0; i < result->warnings.count; i++) {
        add_note(&log, other_rules[1].id, sp_remark_text(result, result->warnings.items[i].message),
                 result->warnings.items[i].place);
    }
    struct sp_strings assumptions = sp_remarks_text(result, &result->scope.assumptions);
    json_t * errors = result->verdict == SP_ERROR
                          ? json_pack("[{s:s, s:o}]", "level", "error", "message", message_of(result->error))
                          : json_array();
    json_t * run = json_pack("{s:{s:{s:s, s:s, s:o}}, s:[{s:b, s:o}], s:s, s:o, s:{s:s, s:o}}", "tool", "driver",
                             "name", "shapeproof", "semanticVersion", SP_VERSION, "rules", log.rules, "invocations",
                             "executionSuccessful", result->verdict != SP_ERROR, "toolExecutionNotifications", errors,
                             "columnKind", "unicodeCodePoints", "results", log.results, "properties", "verdict",
                             sp_verdict_name(result->verdict), "assumptions", sp_json_texts(&assumptions));
    if (result->verdict == SP_ERROR) { // an empty list would say that nothing is wrong
        json_object_del(run, "results");
    }
    json_t * document = json_pack("{s:s, s:s, s:[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                                  "version", "2.1.0", "runs", run);
    json_dumpf(document, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(document);
}
