#include "analyzer/report/coverage.h"

#include "analyzer/report/terminal.h"
#include "base/file.h"
#include "base/json.h"

const char * const sp_standing_names[] = {[SP_CALL_UNREACHED] = "unreached",
                                          [SP_CALL_PROVED] = "proved",
                                          [SP_CALL_UNDECIDED] = "undecided",
                                          [SP_CALL_FAILED] = "failed"};

// The calls of one file.
static struct sp_call_sites file_at(const struct sp_call_sites * all, size_t first) {
    size_t end = first;
    while (end < all->count && sp_equal(all->items[end].place.file, all->items[first].place.file)) {
        end++;
    }
    return (struct sp_call_sites) {all->items + first, end - first, 0};
}

static size_t count_of(const struct sp_call_sites * sites, enum sp_standing standing) {
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++) {
        count += sites->items[i].standing == standing;
    }
    return count;
}

static void print_lines(const struct sp_call_sites * sites, enum sp_standing standing, FILE * stream) {
    int last = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (sites->items[i].standing == standing && sites->items[i].place.line != last) {
            fputs(last ? "," : sp_format("; %s at ", sp_standing_names[standing]), stream);
            last = sites->items[i].place.line;
            fprintf(stream, "%d", last);
        }
    }
}

void sp_coverage_print(const struct sp_result * result, FILE * stream) {
    const struct sp_call_sites * all = &result->scope.calls.all;
    fprintf(stream, "coverage: of %zu graph-building calls, %zu proved, %zu failed, %zu undecided, %zu unreached\n",
            all->count, count_of(all, SP_CALL_PROVED), count_of(all, SP_CALL_FAILED), count_of(all, SP_CALL_UNDECIDED),
            count_of(all, SP_CALL_UNREACHED));
    for (size_t first = 0; first < all->count; first += file_at(all, first).count) {
        struct sp_call_sites file = file_at(all, first);
        fputs("  ", stream);
        sp_put(stream, sp_path_shorten(file.items->place.file, result->title.root));
        fprintf(stream, ": %zu of %zu proved", count_of(&file, SP_CALL_PROVED), file.count);
        print_lines(&file, SP_CALL_FAILED, stream);
        print_lines(&file, SP_CALL_UNDECIDED, stream);
        if (count_of(&file, SP_CALL_UNREACHED) == file.count) {
            fputs("; none reached", stream);
        } else {
            print_lines(&file, SP_CALL_UNREACHED, stream);
        }
        fputc('\n', stream);
    }
    fputc('\n', stream);
}

json_t * sp_coverage_json(const struct sp_result * result) {
    json_t *coverage = json_object(), *calls = json_array();
    for (enum sp_standing standing = SP_CALL_UNREACHED; standing < SP_N_STANDINGS; standing++) {
        json_object_set_new(coverage, sp_standing_names[standing],
                            json_integer((json_int_t) count_of(&result->scope.calls.all, standing)));
    }
    for (size_t i = 0; i < result->scope.calls.all.count; i++) {
        const struct sp_call_site * site = &result->scope.calls.all.items[i];
        json_array_append_new(calls, json_pack("{s:o, s:i, s:i, s:o, s:s}", "file",
                                               sp_json_text(sp_path_shorten(site->place.file, result->title.root)),
                                               "line", site->place.line, "column", site->place.column, "callee",
                                               sp_json_text(site->place.function), "status",
                                               sp_standing_names[site->standing]));
    }
    json_object_set_new(coverage, "calls", calls);
    return coverage;
}
