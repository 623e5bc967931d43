#include "analyzer/gate/shards.h"

#include "analyzer/gate/merge.h"

static bool check_shard(const struct sp_result * shards, const struct sp_strings * names, size_t index,
                        struct sp_error * error) {
    struct sp_shard shard = shards[index].shard;
    const char * name = names->items[index];
    if (shards[index].verdict == SP_ERROR) {
        return sp_fail(error, "%s reports an error: %s", name, shards[index].error);
    }
    if (shard.index < 1 || shard.index > shard.count || shard.count > SP_MAX_SHARDS || !shard.question) {
        return sp_fail(error, "%s is not the report of a shard; make it with --shard I/N --format json", name);
    }
    if (shard.count != shards->shard.count || !sp_equal(shard.question, shards->shard.question)) {
        return sp_fail(
            error, "%s and %s are of different checks: their source, options, number of shards or shapeproof differ",
            names->items[0], name);
    }
    for (size_t i = 0; i < index; i++) {
        if (shards[i].shard.index == shard.index) {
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
            n_warning += other->place.line == warning.place.line && sp_equal(other->message, warning.message) &&
                         other->place.file && warning.place.file && sp_equal(other->place.file, warning.place.file);
        }
    }
    return n_warning >= count;
}

bool sp_shards_merge(const struct sp_result * shards, const struct sp_strings * names, struct sp_result * whole,
                     struct sp_error * error) {
    struct sp_strings missing = {0};
    for (size_t i = 0; i < names->count && !error->message; i++) {
        check_shard(shards, names, i, error);
    }
    for (int index = 1; !error->message && index <= shards->shard.count; index++) {
        size_t at = 0;
        while (at < names->count && shards[at].shard.index != index) {
            at++;
        }
        if (at < names->count) {
            sp_result_merge(whole, &shards[at]);
        } else {
            SP_PUSH(&missing, sp_format("%d/%d", index, shards->shard.count));
        }
    }
    whole->name = shards->name;
    for (struct sp_subject * subject = whole->subjects.items; subject < whole->subjects.items + whole->subjects.count;
         subject++) {
        subject->undecided =
            subject->is_split && missing.count && !subject->undecided ? "a shard is missing" : subject->undecided;
        subject->is_split = false;
    }
    if (missing.count) {
        whole->is_partial = true;
        SP_PUSH(&whole->undecided,
                (struct sp_undecided) {.part = sp_format("shard %s", sp_strings_join(&missing, ", ")),
                                       .reason = "a shard is missing"});
    }
    for (size_t i = 0; !missing.count && i < shards->warnings.count; i++) {
        if (all_warn(shards, names->count, shards->warnings.items[i])) {
            SP_PUSH(&whole->warnings, shards->warnings.items[i]);
        }
    }
    return !error->message;
}
