#include "analyzer/explain/maps.h"

#include "analyzer/explain/pieces.h"
#include "analyzer/explain/subjects.h"
#include "analyzer/prove/assignment.h"
#include "analyzer/result/points.h"
#include "base/json.h"

enum { MAX_PIECES = 4000 };

static bool share_map(const struct sp_exploration * exploration, const struct sp_task * task,
                      const struct sp_region * a, const struct sp_region * b) {
    return a->setting == b->setting &&
           sp_subject_at(&exploration->space, task, &a->point) == sp_subject_at(&exploration->space, task, &b->point);
}

static const char * status_of(const struct sp_region * region) {
    return region->has_faults                       ? "failed"
           : region->outcome == SP_OUTCOME_FINISHED ? "proved"
           : region->outcome == SP_OUTCOME_REFUSED  ? "refused"
           : region->outcome == SP_OUTCOME_EXCLUDED ? "excluded"
                                                    : "undecided";
}

// After the regions, since the first piece that has a point decides it and a gap may be drawn too wide.
static void add_gaps(struct sp_exploration * exploration, const struct sp_task * task, size_t setting,
                     const char * subject, json_t * points) {
    for (size_t i = 0; i < exploration->gaps.count && json_array_size(points) <= MAX_PIECES; i++) {
        json_t * piece = exploration->gaps.items[i].setting == setting
                             ? sp_piece_of_gap(exploration, task, &exploration->gaps.items[i])
                             : NULL;
        const json_t * labels = subject ? json_object_get(json_object_get(piece, "choices"), SP_SUBJECT) : NULL;
        if (piece && (!labels || sp_json_has(labels, sp_json_text(subject)))) {
            json_object_set_new(piece, "status", json_string("undecided"));
            json_array_append(points, piece);
        }
        json_decref(piece);
    }
}

void sp_map_add(struct sp_exploration * exploration, const struct sp_task * task, const struct sp_region * region,
                const struct sp_finding * finding, json_t * maps) {
    if (!task->wants_maps) {
        return;
    }
    json_t * points = json_array();
    bool is_whole = true;
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * other = exploration->regions.items[i];
        bool belongs = other == region || share_map(exploration, task, region, other);
        bool fits = other == region || json_array_size(points) < MAX_PIECES;
        is_whole &= !belongs || fits;
        if (belongs && fits) {
            json_t * piece = sp_piece_of_region(exploration, other);
            json_object_set_new(piece, "status", json_string(status_of(other)));
            json_array_append_new(points, piece);
        }
    }
    const char * subject = sp_subject_at(&exploration->space, task, &region->point);
    add_gaps(exploration, task, region->setting, subject, points);
    struct sp_assignment start =
        finding ? finding->witness : sp_assignment_of(&exploration->space, task, region, &region->point);
    json_array_append_new(maps,
                          json_pack("{s:o, s:I, s:o, s:o, s:b, s:o}", "architecture", sp_json_text(subject), "setting",
                                    (json_int_t) region->setting, "point", sp_json_text(sp_point_text(&start)),
                                    "finding", sp_json_text(finding ? finding->fingerprint : NULL), "whole", is_whole,
                                    "points", sp_points_pack(points)));
    json_decref(points);
}

void sp_maps_add_all(struct sp_exploration * exploration, const struct sp_task * task, json_t * maps) {
    struct SP_LIST(const struct sp_region *) firsts = {0};
    for (size_t i = 0; task->wants_maps && i < exploration->regions.count && json_array_size(maps) < SP_MAX_MAPS; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        bool is_first = region->reached_graph || region->has_faults;
        for (size_t j = 0; is_first && j < firsts.count; j++) {
            is_first = !share_map(exploration, task, region, firsts.items[j]);
        }
        if (is_first) {
            SP_PUSH(&firsts, region);
            sp_map_add(exploration, task, region, NULL, maps);
        }
    }
    free((void *) firsts.items);
}
