#include "analyzer/gate/shards.h"

static bool check_shard(const struct sp_result * shards, const struct sp_strings * names, size_t index,
                        struct sp_error * error) {
    struct sp_shard shard = shards[index].title.shard;
    const char * name = names->items[index];
    if (shards[index].verdict == SP_ERROR) {
        return sp_fail(error, "%s reports an error: %s", name, shards[index].error);
    }
    if (shard.index < 1 || shard.index > shard.count || shard.count > SP_MAX_SHARDS || !shard.question) {
        return sp_fail(error, "%s is not the report of a shard; make it with --shard I/N --format json", name);
    }
    if (shard.count != shards->title.shard.count || !sp_equal(shard.question, shards->title.shard.question)) {
        return sp_fail(
            error, "%s and %s are of different checks: their source, options, number of shards or shapeproof differ",
            names->items[0], name);
    }
    for (size_t i = 0; i < index; i++) {
        if (shards[i].title.shard.index == shard.index) {
            return sp_fail(error, "%s and %s are both shard %d/%d", names->items[i], name, shard.index, shard.count);
        }
    }
    return true;
}

// A suppression is unused only if no shard used it.
static bool all_warn(const struct sp_result * shards, size_t count, struct sp_warning warning) {
    size_t n_warning = 0;
    for (size_t i = 0; i < count; i++) {
        for (const struct sp_warning * other = shards[i].warnings.items;
             other < shards[i].warnings.items + shards[i].warnings.count; other++) {
            n_warning += other->place.file && sp_remarks_are_equal(other->message, warning.message) &&
                         sp_place_compare(other->place, warning.place) == 0;
        }
    }
    return n_warning >= count;
}

struct sp_merged_shards sp_shards_merge(const struct sp_result * shards, const struct sp_strings * names,
                                        struct sp_error * error) {
    struct sp_merged_shards merged = {0};
    struct sp_evidence * whole = &merged.evidence;
    struct sp_strings missing = {0};
    for (size_t i = 0; i < names->count && !error->message; i++) {
        check_shard(shards, names, i, error);
    }
    for (int index = 1; !error->message && index <= shards->title.shard.count; index++) {
        size_t at = 0;
        while (at < names->count && shards[at].title.shard.index != index) {
            at++;
        }
        if (at < names->count) {
            struct sp_evidence part = sp_evidence_of(&shards[at]);
            sp_evidence_merge(whole, &part);
            merged.is_partial |= shards[at].title.is_partial;
        } else {
            SP_PUSH(&missing, sp_format("%d/%d", index, shards->title.shard.count));
        }
    }

    for (struct sp_subject * subject = whole->scope.subjects.items;
         subject < whole->scope.subjects.items + whole->scope.subjects.count; subject++) {
        subject->undecided = subject->is_split && missing.count && !subject->undecided.kind
                                 ? SP_REMARK(SHARD_MISSING, NULL)
                                 : subject->undecided;
        subject->is_split = false;
    }
    if (missing.count) {
        merged.is_partial = true;
        SP_PUSH(&whole->undecided, (struct sp_undecided) {.part = SP_REMARK(SHARDS, sp_strings_join(&missing, ", ")),
                                                          .reason = SP_REMARK(SHARD_MISSING, NULL)});
    }
    for (size_t i = 0; !missing.count && i < shards->warnings.count; i++) {
        if (all_warn(shards, names->count, shards->warnings.items[i])) {
            SP_PUSH(&merged.warnings, shards->warnings.items[i]);
        }
    }
    return merged;
}
