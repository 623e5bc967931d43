#include "analyzer/report/wording.h"

#include "analyzer/report/terminal.h"
#include "analyzer/result/points.h"
#include "rules/ops.h"

#include <assert.h>

const char * sp_remark_text(const struct sp_result * result, struct sp_remark remark) {
    static const char * const wordings[] = {
#define SP_REMARK_KIND(name, wording) [SP_REMARK_##name] = (wording),
#include "analyzer/result/remarks.def"
    };
    assert(remark.kind < SP_COUNT(wordings));
    const char * const * words = remark.words;
    if (remark.kind == SP_REMARK_SUBJECTS) {
        return sp_format(wordings[remark.kind], sp_subject_name(result->title), words[0]);
    }
    return remark.kind
               ? sp_format(wordings[remark.kind], remark.place.file ? sp_place_text(result, remark.place) : words[0],
                           words[1], words[2], words[3])
               : NULL;
}

struct sp_strings sp_remarks_text(const struct sp_result * result, const struct sp_remarks * remarks) {
    struct sp_strings texts = {0};
    for (size_t i = 0; i < remarks->count; i++) {
        sp_strings_add_once(&texts, sp_remark_text(result, remarks->items[i]));
    }
    return texts;
}

// A formula from a stored report has all of this in it.
const char * sp_extent_text(const struct sp_result * result, struct sp_extent extent) {
    if (!extent.formula) {
        return extent.graph ? sp_format("node %zu of graph %zu", extent.node, extent.graph) : NULL;
    }
    return sp_format("%s%s%s%s%s", extent.variant ? sp_format("for %s: ", extent.variant) : "",
                     extent.subject ? sp_format("for %s=%s: ", sp_subject_name(result->title), extent.subject) : "",
                     extent.setting ? sp_format("in setting %zu: ", extent.setting) : "", extent.formula,
                     extent.has_more && !sp_ends_with(extent.formula, SP_ELSEWHERE) ? SP_ELSEWHERE : "");
}

const char * sp_reason_text(const struct sp_result * result, const struct sp_undecided * undecided) {
    const char * reason = sp_remark_text(result, undecided->reason);
    return undecided->concretized ? sp_format("%s; a value is followed one number at a time here, because %s", reason,
                                              undecided->concretized)
                                  : reason;
}

const char * sp_hint_text(const struct sp_undecided * undecided) {
    return undecided->concretized
               ? sp_format(
                     "narrow the ranges with --set, raise --timeout, or name %s under `assume` if it decides no shape",
                     undecided->place.function ? undecided->place.function : "the function")
               : undecided->hint;
}

struct sp_strings sp_unknown_operations(const struct sp_result * result) {
    const struct sp_strings * operations = &result->scope.kernels.operations;
    struct sp_strings unknown = {0};
    for (size_t i = 0; i < operations->count; i++) {
        if (!sp_op_find(operations->items[i])) {
            SP_PUSH(&unknown, operations->items[i]);
        }
    }
    return unknown;
}

const char * sp_cause_text(const struct sp_result * result, const struct sp_finding * finding) {
    struct sp_extent extent = finding->extent;
    return sp_extent_text(result, finding->cause
                                      ? (struct sp_extent) {finding->cause, .variant = extent.variant,
                                                            .subject = extent.subject, .setting = extent.setting}
                                      : extent);
}

const char * sp_example_text(const struct sp_finding * finding) {
    return finding->witness.count && !finding->unusual.count ? "the defaults" : sp_assignment_text(&finding->unusual);
}
