#include "rules/graph.h"

static void apply_passes(struct sp_visit * visit) {
    visit->op = sp_op_find(visit->node->op);
    visit->culprit = visit->node;
#define SP_RULE(...)
#define SP_PASS(name, needs)                                                                                           \
    visit->held |= (visit->held & (needs)) == (needs) && sp_pass_##name(visit) ? SP_HELD(name) : 0;
#include "rules/rules.def"
}

static void pass_on(const struct sp_violation * violation, void * context) {
    struct sp_walk * walk = context;
    walk->has_reported = true;
    walk->report(violation, &walk->visit, walk->context);
}

bool sp_walk_next(struct sp_walk * walk) {
    struct sp_graph * graph = walk->graph;
    size_t index = graph->first + walk->n_visited++;
    if (index >= graph->end) {
        return false;
    }
    walk->visit = (struct sp_visit) {{NULL, pass_on, walk}, index, .is_stored = graph->is_stored};
    walk->has_reported = false;
    graph->read(graph, &walk->visit);
    if (!walk->visit.node) {
        walk->visit.held = SP_ALL_HELD;
        return true;
    }
    apply_passes(&walk->visit);
    if (graph->note_pass && !walk->has_reported && !walk->visit.undecided) {
        graph->note_pass(graph);
    }
    return true;
}

bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node) {
    struct sp_visit visit = {.check = *check, .node = node};
    apply_passes(&visit);
    return visit.held == SP_ALL_HELD;
}
