// The one graph checker. The prover, `run`, captures and `exec` differ only in where the graph comes from and in what
// they do with a violation.
#pragma once

#include "rules/ops.h"

#include <stddef.h>

// A walk over a graph, at one node.
struct sp_visit {
    struct sp_check check; // its target is the graph's choice for this node
    size_t index;
    const struct sp_tensor * node;    // NULL if it repeats one that passed
    const struct sp_op * op;          // NULL if the book does not know it
    const struct sp_tensor * culprit; // of a violation: the node, or an operand that is a leaf
    bool is_stored;                   // read from a file, so no constructor has vouched for it
    bool computes;                    // it is no leaf and no view, and is not empty
    unsigned held;                    // bit i: pass i found nothing
    const char * undecided;           // why the rules cannot judge it, or NULL
};

struct sp_graph {
    size_t first, end;
    bool is_stored;
    // Sets the visit's node and target, which last until the next call.
    void (*read)(struct sp_graph * graph, struct sp_visit * visit);
    void (*note_pass)(struct sp_graph * graph); // the node that was last read had nothing to report; may be NULL
};

struct sp_walk {
    struct sp_graph * graph;
    void (*report)(const struct sp_violation * violation, const struct sp_visit * visit, void * context);
    void * context;
    struct sp_visit visit;
    size_t n_visited;
    bool has_reported;
};

// Checks the next node. False after the last.
bool sp_walk_next(struct sp_walk * walk);
// A node that is in no graph. Returns whether every pass holds.
bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node);

typedef bool sp_pass(struct sp_visit * visit);

#define SP_RULE(...)
#define SP_PASS(name, needs) sp_pass sp_pass_##name;
#include "rules/rules.def"
#undef SP_PASS

enum {
#define SP_PASS(name, needs) SP_PASS_##name,
#include "rules/rules.def"
#undef SP_PASS
    SP_N_PASSES
};
enum { SP_ALL_HELD = (1 << SP_N_PASSES) - 1 };
#undef SP_RULE
#define SP_HELD(name) (1U << SP_PASS_##name)
