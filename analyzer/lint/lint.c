#include "analyzer/lint/lint.h"

#include "analyzer/lint/review.h"
#include "analyzer/lint/walk.h"
#include "analyzer/result/points.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"
#include "base/process.h"

#include <stdatomic.h>
#include <string.h>

struct reading {
    const struct sp_unit * unit;
    unsigned rules;
    bool is_among_others; // in its unity file
    struct sp_place function;
    struct sp_findings findings;
    const char * problem; // may be NULL
};

struct queue {
    struct reading * readings;
    size_t count;
    atomic_size_t next;
};

static void add_finding(const struct sp_review * review, enum sp_lint_rule rule, const struct sp_expression * where,
                        const char * message) {
    struct reading * reading = review->context;
    struct sp_finding finding = {sp_lint_rules[rule].id, message, .effect = sp_lint_rules[rule].effect,
                                 .place = {reading->function.file, reading->function.function, where->line,
                                           where->column, reading->function.function_line}};
    if (reading->rules >> rule & 1 &&
        (!reading->is_among_others || sp_equal(finding.place.file, reading->unit->file))) {
        finding.points = json_pack("[o]", sp_piece_of_subject(NULL));
        SP_PUSH(&reading->findings, finding);
    }
}

static struct sp_view_call view_in(const struct sp_expression * call) {
    const struct sp_expression * const * arguments = call->operands.items;
    size_t count = call->operands.count;
    if (sp_strings_match(SP_STRINGS("ggml_view_[1-4]d"), call->name) &&
        count == 2 + 2 * (size_t) (call->name[strlen("ggml_view_")] - '0')) {
        return (struct sp_view_call) {arguments[1], arguments + 2, arguments + 1 + count / 2, count / 2 - 1};
    }
    bool writes =
        count > 3 && sp_strings_match(SP_STRINGS("ggml_acc", "ggml_acc_inplace", "ggml_set", "ggml_set_inplace",
                                                 "ggml_set_[12]d", "ggml_set_[12]d_inplace"),
                                      call->name);
    return writes ? (struct sp_view_call) {arguments[1], NULL, arguments + 3, count - 3} : (struct sp_view_call) {0};
}

static void review_call(const struct sp_expression * call, struct sp_place function, void * reading) {
    struct sp_review review = {call, view_in(call), add_finding, reading};
    ((struct reading *) reading)->function = function;
    sp_review_bytes(&review);
    sp_review_strides(&review);
    sp_review_products(&review);
    sp_review_shapes(&review);
}

static const char * first_error(CXTranslationUnit unit) {
    const char * problem = NULL;
    for (unsigned i = 0; !problem && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        CXString text = clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation);
        problem = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error
                      ? sp_format("%s", clang_getCString(text))
                      : NULL;
        clang_disposeString(text);
        clang_disposeDiagnostic(diagnostic);
    }
    return problem;
}

static void parse(CXIndex index, const char * file, struct reading * reading) {
    const struct sp_unit * unit = reading->unit;
    struct sp_strings command = {0};
    SP_PUSH(&command, sp_tool(unit->is_cpp ? "clang++" : "clang"));
    sp_strings_extend(&command, &unit->flags);
    sp_strings_extend(&command, SP_STRINGS("-Wno-everything", sp_format("-idirafter%s/include", sp_toolchain()),
                                           "-idirafter/usr/include", "-x", unit->is_cpp ? "c++" : "c"));
    CXTranslationUnit parsed = NULL;
    clang_parseTranslationUnit2FullArgv(index, file, command.items, (int) command.count, NULL, 0,
                                        CXTranslationUnit_None, &parsed);
    reading->problem = parsed ? first_error(parsed) : "clang refuses its flags";
    if (!reading->problem) {
        sp_walk_calls(parsed, review_call, reading);
    }
    clang_disposeTranslationUnit(parsed);
    free((void *) command.items);
}

static void read_file(CXIndex index, struct reading * reading) {
    const struct sp_unit * unit = reading->unit;
    char * text = sp_file_read(unit->file, NULL);
    bool may_call_ggml = !text || strstr(text, "ggml_") ||
                         sp_strings_match(SP_STRINGS("*.c[\">]*", "*.cc[\">]*", "*.c[px+][px+][\">]*"), text);
    free(text);
    if (may_call_ggml) {
        parse(index, unit->file, reading);
    }
    // It may rely on what the files before it include.
    if (reading->problem && unit->unity) {
        reading->is_among_others = true;
        parse(index, unit->unity, reading);
    }
}

static void add_once(struct sp_evidence * evidence, const struct sp_finding * finding) {
    for (const struct sp_finding * known = evidence->findings.items;
         known < evidence->findings.items + evidence->findings.count; known++) {
        if (known->rule == finding->rule && known->place.line == finding->place.line &&
            sp_equal(known->place.file, finding->place.file)) {
            return;
        }
    }
    SP_PUSH(&evidence->findings, *finding);
    sp_strings_add_once(&evidence->scope.files, finding->place.file);
}

static void * work(void * context) {
    struct queue * queue = context;
    CXIndex index = clang_createIndex(0, 0);
    for (size_t i; (i = queue->next++) < queue->count;) {
        sp_progress("reading %zu of %zu", i + 1, queue->count);
        read_file(index, &queue->readings[i]);
    }
    clang_disposeIndex(index);
    return NULL;
}

static int compare_lines(const void * a, const void * b) {
    const struct sp_finding *x = a, *y = b;
    int order = strcmp(x->place.file, y->place.file);
    order = order ? order : x->place.line - y->place.line;
    order = order ? order : strcmp(x->rule, y->rule);
    return order ? order : x->place.column - y->place.column;
}

struct sp_evidence sp_lint_files(const struct sp_lint_jobs * jobs, unsigned rules, const char * root,
                                 struct sp_error * error) {
    struct sp_evidence evidence = {0};
    struct queue queue = {.readings = sp_allocate(jobs->count, sizeof *queue.readings), .count = jobs->count};
    for (size_t i = 0; i < jobs->count; i++) {
        queue.readings[i] = (struct reading) {.unit = &jobs->items[i].unit, .rules = rules};
    }
    sp_run_on_all_cores(work, &queue);
    for (size_t i = 0; i < jobs->count; i++) {
        struct reading * reading = &queue.readings[i];
        if (reading->problem && jobs->items[i].may_not_parse) {
            SP_PUSH(
                &evidence.scope.limits,
                (struct sp_remark) {SP_REMARK_DOES_NOT_PARSE, {NULL, reading->problem}, {.file = reading->unit->file}});
        } else if (reading->problem) {
            sp_fail(error, "%s does not parse: %s; give its compile database with -p, or its flags after --",
                    sp_path_shorten(reading->unit->file, root), reading->problem);
        }
        SP_SORT(&reading->findings, compare_lines);
        for (size_t j = 0; j < reading->findings.count; j++) {
            add_once(&evidence, &reading->findings.items[j]);
        }
    }
    free(queue.readings);
    return evidence;
}
