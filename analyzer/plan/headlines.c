#include "analyzer/plan/headlines.h"

static bool is_edited(const struct sp_edits * edits, struct sp_place place, bool is_by_line) {
    if (!sp_strings_contain(&edits->files, place.file)) {
        return false;
    }
    struct sp_hunks hunks =
        is_by_line ? sp_edits_hunks(edits, place.file, &(struct sp_error) {0}) : (struct sp_hunks) {0};
    bool found = !is_by_line;
    for (size_t i = 0; i < hunks.count; i++) {
        found |= hunks.items[i].first <= place.line && place.line <= hunks.items[i].last;
    }
    return found;
}

// The innermost on a line that changed, or else in a file that did.
static const struct sp_place * edited_frame(const struct sp_edits * edits, const struct sp_places * trace) {
    for (size_t i = 0; i < 2 * trace->count; i++) {
        if (is_edited(edits, trace->items[i % trace->count], i < trace->count)) {
            return &trace->items[i % trace->count];
        }
    }
    return NULL;
}

// One that other architectures have too is the helper's own.
static const struct sp_place * model_frame(const struct sp_plan * plan, const struct sp_finding * finding) {
    const struct sp_profile * profile = plan->model.profile;
    for (size_t i = 0; profile && profile->architectures_of && i < finding->trace.count; i++) {
        struct sp_strings names = {0};
        if (profile->architectures_of(plan->title.root, finding->trace.items[i].file, &names)) {
            size_t n_own = 0;
            for (size_t j = 0; j < finding->subjects.count; j++) {
                n_own += sp_strings_contain(&names, finding->subjects.items[j]);
            }
            return n_own == finding->subjects.count ? &finding->trace.items[i] : NULL;
        }
    }
    return NULL;
}

// Without --changed a finding may be far older than an edit, which therefore only keeps a headline where it is.
void sp_headlines_choose(const struct sp_plan * plan, const struct sp_edits * edits, struct sp_findings * findings) {
    struct sp_edits uncommitted = {0};
    bool has_asked_git = false;
    for (struct sp_finding * finding = findings->items; finding < findings->items + findings->count; finding++) {
        const struct sp_place * frame = finding->is_sketch ? NULL : edited_frame(edits, &finding->trace);
        if (!frame && !finding->is_sketch) {
            frame = model_frame(plan, finding);
            if (frame && !has_asked_git) {
                has_asked_git = true;
                sp_edits_read(plan->title.root, "HEAD", &uncommitted, &(struct sp_error) {0});
            }
            frame = frame && is_edited(&uncommitted, finding->place, false) ? NULL : frame;
        }
        if (frame && sp_place_compare(*frame, finding->place) != 0) {
            finding->headline = *frame;
        }
    }
}
