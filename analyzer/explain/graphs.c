#include "analyzer/explain/graphs.h"

#include "analyzer/prove/assignment.h"
#include "analyzer/run/replay.h"

#include <stdio.h>

static bool capture_passing_point(const struct sp_program * program, const struct sp_task * task,
                                  const struct sp_exploration * exploration, struct sp_error * error) {
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->reached_graph && region->outcome == SP_OUTCOME_FINISHED) {
            struct sp_assignment point = sp_assignment_of(&exploration->space, task, region, &region->point);
            return sp_replay_into(task->capture, program, sp_point_text(&point), (struct sp_wanted) {0},
                                  SP_TRACE_SECONDS, error);
        }
    }
    return true;
}

bool sp_graphs_capture(const struct sp_recipe * recipe, const struct sp_task * task,
                       const struct sp_exploration * exploration, const struct sp_findings * findings,
                       struct sp_error * error) {
    struct sp_recipe capturing = *recipe;
    capturing.captures = true;
    struct sp_program program;
    bool done = sp_program_build(&capturing, false, &program, error) &&
                (findings->count || capture_passing_point(&program, task, exploration, error));
    for (size_t i = 0; done && i < findings->count; i++) {
        const struct sp_finding * finding = &findings->items[i];
        if (finding->aborts) {
            fprintf(stderr, "shapeproof: note: [%s] stops the program before it has a graph, so none was captured\n",
                    finding->rule);
        } else {
            done = sp_replay_into(task->capture, &program, sp_point_text(&finding->witness),
                                  (struct sp_wanted) {finding->rule, finding->scene.words}, SP_TRACE_SECONDS, error);
        }
    }
    return done;
}
