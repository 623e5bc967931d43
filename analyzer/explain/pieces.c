#include "analyzer/explain/pieces.h"

#include "analyzer/result/points.h"
#include "analyzer/solve/term_json.h"
#include "base/json.h"

#include <stdlib.h>

static json_t * labels_within(const struct sp_space * space, unsigned index, const struct sp_literals * literals,
                              const char * range) {
    json_t * labels = json_array();
    struct sp_domain domain;
    struct sp_interval box[SP_MAX_PARAMETERS];
    sp_parameter_domain(&space->parameters[index], range, &domain);
    struct sp_interval bounds =
        sp_literals_box(space, literals, box) >> index & 1 ? box[index] : space->parameters[index].range;
    for (size_t label = (size_t) sp_int_max(bounds.lo, 0);
         label < space->parameters[index].labels.count && (sp_int) label <= bounds.hi; label++) {
        bool is_allowed = sp_domain_nearest(&domain, (int64_t) label) == (int64_t) label;
        for (size_t i = 0; is_allowed && i < literals->count; i++) {
            const struct sp_node * node = &space->terms.nodes[literals->items[i].term];
            is_allowed = node->kind != SP_TERM_PARAMETER || node->constant != index ||
                         sp_interval_has(literals->items[i].range, (sp_int) label) != literals->items[i].outside;
        }
        if (is_allowed) {
            json_array_append_new(labels, sp_json_text(space->parameters[index].labels.items[label]));
        }
    }
    return labels;
}

static json_t * where_of(struct sp_exploration * exploration, const struct sp_literals * literals) {
    struct sp_space * space = &exploration->space;
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(space, literals, box), numbers = 0;
    json_t * where = json_array();
    SP_EACH_BIT(index, mentioned) {
        if (!space->parameters[index].labels.count) {
            numbers |= 1ULL << index;
            json_array_append_new(
                where, sp_condition_export(
                           space, (struct sp_literal) {box[index], sp_term_parameter(&space->terms, index), false}));
        }
    }
    for (const struct sp_literal * literal = literals->items; literal < literals->items + literals->count; literal++) {
        if (sp_literal_parameter(space, *literal) < 0 && space->terms.nodes[literal->term].parameters & numbers) {
            json_array_append_new(where, sp_condition_export(space, *literal));
        }
    }
    return where;
}

static void set_choice(const struct sp_exploration * exploration, json_t * choices, const char * name,
                       json_t * labels) {
    json_object_set_new(
        choices, sp_equal(name, exploration->subject) ? SP_SUBJECT : json_string_value(sp_json_text(name)), labels);
}

json_t * sp_piece_of_region(struct sp_exploration * exploration, const struct sp_region * region) {
    struct sp_literals literals = sp_path_literals(region->path_condition);
    json_t *choices = json_object(), *where = where_of(exploration, &literals);
    SP_EACH_BIT(index, region->point.given) {
        const struct sp_parameter * parameter = &exploration->space.parameters[index];
        if (parameter->labels.count) {
            set_choice(exploration, choices, parameter->name,
                       json_pack("[o]", sp_json_text(parameter->labels.items[region->point.values[index]])));
        }
    }
    free(literals.items);
    return json_pack("{s:o, s:o}", "choices", choices, "where", where);
}

json_t * sp_piece_of_gap(struct sp_exploration * exploration, const struct sp_task * task, const struct sp_gap * gap) {
    const struct sp_space * space = &exploration->space;
    struct sp_literals literals = sp_path_literals(gap->path_condition), none = {0};
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(space, &literals, box);
    bool timed_out = gap->reason.kind == SP_REMARK_OUT_OF_TIME;
    json_t * choices = json_object();
    for (unsigned i = 0; i < space->n_parameters; i++) {
        const char *name = space->parameters[i].name,
                   *range = sp_bindings_get(&task->settings.items[gap->setting], name);
        bool is_subject = task->subject && sp_equal(name, task->subject);
        if (space->parameters[i].labels.count && (range || is_subject || (!timed_out && mentioned >> i & 1))) {
            set_choice(exploration, choices, name,
                       labels_within(space, i, timed_out && !is_subject ? &none : &literals, range));
        }
    }
    json_t * where = where_of(exploration, timed_out ? &none : &literals);
    free(literals.items);
    return json_pack("{s:o, s:o}", "choices", choices, "where", where);
}
