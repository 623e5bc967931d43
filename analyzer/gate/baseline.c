#include "analyzer/gate/baseline.h"

#include "analyzer/gate/anchor.h"
#include "analyzer/result/points.h"
#include "base/file.h"
#include "base/json.h"
#include "base/output.h"

#include <string.h>
#include <unistd.h>

// From the baseline's folder, so that it does not matter where the check is started.
static const char * stored_path(const struct sp_baseline * baseline, const char * path) {
    return sp_path_under(path, baseline->folder) ? sp_path_under(path, baseline->folder)
                                                 : sp_path_shorten(path, baseline->root);
}

struct sp_finding * sp_baseline_find(const struct sp_baseline * baseline, const struct sp_finding * finding) {
    const char * moved =
        sp_fingerprint(finding, finding->place.file ? stored_path(baseline, finding->place.file) : NULL);
    for (struct sp_finding * entry = baseline->findings.items;
         entry < baseline->findings.items + baseline->findings.count; entry++) {
        if (sp_equal(entry->fingerprint, finding->fingerprint) || sp_equal(entry->fingerprint, moved)) {
            return entry;
        }
    }
    return NULL;
}

// They are one string, so that the file's lines are those that people review.
static json_t * read_points(const json_t * object, const char * key) {
    json_t *packed = json_loads(sp_json_read_text(object, key, ""), 0, NULL), *points = sp_points_unpack(packed);
    json_decref(packed);
    return points;
}

static json_t * points_text(const json_t * points) {
    json_t * packed = sp_points_pack(points);
    char * text = json_dumps(packed, JSON_COMPACT);
    json_t * string = json_string(text);
    json_decref(packed);
    free(text);
    return string;
}

static bool read_check(struct sp_baseline * baseline, const json_t * check, struct sp_error * error) {
    const json_t * findings = json_object_get(check, "findings");
    baseline->subjects = sp_json_read_texts(json_object_get(check, "architectures"));
    baseline->undecided = read_points(check, "undecided");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t * stored = json_array_get(findings, i);
        struct sp_finding entry = {.rule = sp_json_read_text(stored, "rule", NULL),
                                   .message = sp_json_read_text(stored, "message", ""),
                                   .place = {.file = sp_json_read_text(stored, "file", NULL),
                                             .function = sp_json_read_text(stored, "function", NULL)},
                                   .source = sp_json_read_text(stored, "source", NULL),
                                   .ordinal = (int) json_integer_value(json_object_get(stored, "ordinal")),
                                   .aborts = json_is_true(json_object_get(stored, "aborts")),
                                   .points = read_points(stored, "points")};
        if (!entry.rule || !entry.source || !entry.points) {
            return sp_fail(error,
                           "%s: finding %zu of %s lacks its rule, source or points; restore the file, or delete it and "
                           "use --write-baseline",
                           baseline->path, i + 1, baseline->name);
        }
        entry.fingerprint = sp_fingerprint(&entry, entry.place.file);
        SP_PUSH(&baseline->findings, entry);
    }
    return (json_is_array(findings) && baseline->undecided) ||
           sp_fail(
               error,
               "%s: %s lacks its 'findings' or 'undecided'; restore the file, or delete it and use --write-baseline",
               baseline->path, baseline->name);
}

bool sp_baseline_read(const char * path, bool may_be_absent, struct sp_title title, struct sp_baseline * baseline,
                      struct sp_error * error) {
    *baseline = (struct sp_baseline) {
        path, sp_path_parent(sp_path_resolve(sp_path_resolve(".", sp_path_parent(path)), basename(path))), title.root,
        .undecided = json_array()};
    baseline->name = stored_path(baseline, title.name);
    if (may_be_absent && (!sp_file_exists(path) || sp_output_is_stream(path))) {
        baseline->document = json_pack("{s:i, s:{}}", "version", SP_BASELINE_VERSION, "checks");
        return true;
    }
    baseline->document = sp_json_load(path, SP_MAX_BASELINE_BYTES, error);
    const json_t *version = json_object_get(baseline->document, "version"),
                 *checks = json_object_get(baseline->document, "checks");
    if (json_is_integer(version) && json_integer_value(version) != SP_BASELINE_VERSION) {
        return sp_fail(error, "%s has version %lld; this shapeproof reads version %d", path,
                       json_integer_value(version), SP_BASELINE_VERSION);
    }
    if (!json_is_integer(version) || !json_is_object(checks)) {
        return sp_fail(error, "%s is no baseline: it lacks 'checks', or a whole number under 'version'", path);
    }
    const json_t * check = json_object_get(checks, baseline->name);
    return !check || read_check(baseline, check, error);
}

// What the result says nothing of: the points of other architectures.
static json_t * points_beside(const json_t * points, const json_t * checked) {
    json_t * kept = json_array();
    for (size_t i = 0; json_array_size(checked) && i < json_array_size(points); i++) {
        json_t *piece = json_deep_copy(json_array_get(points, i)), *labels = sp_piece_subjects(piece);
        for (size_t j = json_array_size(labels); j-- > 0;) {
            if (sp_json_has(checked, json_array_get(labels, j))) {
                json_array_remove(labels, j);
            }
        }
        if (json_array_size(labels)) {
            json_array_append(kept, piece);
        }
        json_decref(piece);
    }
    return kept;
}

static void add_findings(struct sp_baseline * baseline, const struct sp_findings * findings) {
    for (const struct sp_finding * finding = findings->items; finding < findings->items + findings->count; finding++) {
        if (finding->acceptance == SP_SUPPRESSED) {
            continue;
        }
        if (!sp_baseline_find(baseline, finding)) {
            struct sp_finding entry = *finding;
            entry.place.file = entry.place.file ? stored_path(baseline, entry.place.file) : NULL;
            entry.points = json_array();
            SP_PUSH(&baseline->findings, entry);
        }
        json_array_extend(sp_baseline_find(baseline, finding)->points, finding->points);
    }
}

static int compare_entries(const void * a, const void * b) {
    const struct sp_finding *x = a, *y = b;
    int order = strcmp(x->place.file ? x->place.file : "", y->place.file ? y->place.file : "");
    return order ? order : strcmp(x->fingerprint, y->fingerprint);
}

static json_t * stored_check(struct sp_baseline * baseline) {
    json_t * findings = json_array();
    SP_SORT(&baseline->findings, compare_entries);
    sp_strings_sort(&baseline->subjects);
    for (const struct sp_finding * entry = baseline->findings.items;
         entry < baseline->findings.items + baseline->findings.count; entry++) {
        if (json_array_size(entry->points)) {
            json_array_append_new(
                findings,
                json_pack("{s:o, s:o, s:o, s:o, s:o, s:i, s:b, s:o}", "rule", sp_json_text(entry->rule), "message",
                          sp_json_text(entry->message), "file", sp_json_text(entry->place.file), "function",
                          sp_json_text(entry->place.function), "source", sp_json_text(entry->source), "ordinal",
                          entry->ordinal, "aborts", entry->aborts, "points", points_text(entry->points)));
        }
    }
    return json_pack("{s:o, s:o, s:o}", "architectures", sp_json_texts(&baseline->subjects), "findings", findings,
                     "undecided", points_text(baseline->undecided));
}

static bool update(struct sp_baseline * baseline, const struct sp_result * result, struct sp_error * error) {
    json_t * checked = json_array();
    for (size_t i = 0; i < result->scope.subjects.count; i++) {
        json_array_append_new(checked, sp_json_text(result->scope.subjects.items[i].name));
        sp_strings_add_once(&baseline->subjects, result->scope.subjects.items[i].name);
    }
    for (struct sp_finding * entry = baseline->findings.items;
         entry < baseline->findings.items + baseline->findings.count; entry++) {
        bool is_unread =
            result->scope.files.count && entry->place.file &&
            sp_file_exists(sp_path_resolve(baseline->folder, entry->place.file)) &&
            !sp_strings_contain(&result->scope.files, sp_path_resolve(baseline->folder, entry->place.file));
        entry->points = is_unread ? entry->points : points_beside(entry->points, checked);
    }
    baseline->undecided = points_beside(baseline->undecided, checked);
    add_findings(baseline, &result->findings);
    add_findings(baseline, &result->accepted);
    for (size_t i = 0; i < result->undecided.count; i++) {
        json_array_extend(baseline->undecided, result->undecided.items[i].points);
    }
    for (size_t i = 0; i < result->accepted_undecided.count; i++) {
        json_array_extend(baseline->undecided, result->accepted_undecided.items[i].points);
    }
    json_object_set_new(json_object_get(baseline->document, "checks"), json_string_value(sp_json_text(baseline->name)),
                        stored_check(baseline));
    const char * text = sp_format("%s\n", json_dumps(baseline->document, JSON_INDENT(2)));
    return sp_output_write(SP_BASELINE_OUTPUT(baseline->path), text, strlen(text), error);
}

// Another check may have written the file since this one read it.
bool sp_baseline_write(struct sp_baseline * baseline, const struct sp_result * result, struct sp_error * error) {
    int lock = sp_output_is_stream(baseline->path) ? -1 : sp_output_lock(baseline->path);
    bool written =
        sp_baseline_read(baseline->path, true, result->title, baseline, error) && update(baseline, result, error);
    if (lock >= 0) {
        close(lock);
    }
    return written;
}
