#include "analyzer/capture/check.h"

#include "analyzer/prove/points.h"
#include "rules/node.h"
#include "runtime/capture/read.h"
#include "runtime/target.h"

#include <string.h>

struct review {
    struct sp_result * result;
    const char * path;
    size_t graph, node;
    const struct sp_tensor * tensor;
};

static struct sp_place place_of(const struct sp_tensor * tensor) {
    return (struct sp_place) {.file = ((const struct sp_captured_tensor *) tensor->origin)->made_at};
}

static struct sp_shown_tensor show(struct sp_role role) {
    const struct sp_tensor * from = role.tensor;
    struct sp_shown_tensor shown = {role.name,
                                    from->name,
                                    from->op,
                                    from->type.name,
                                    from->parent != NULL,
                                    .offset = {(int64_t) from->offset, NULL},
                                    .made_at = place_of(from)};
    for (size_t i = 0; i < SP_DIMS; i++) {
        shown.ne[i].value = from->ne[i];
        shown.nb[i].value = (int64_t) from->nb[i];
    }
    return shown;
}

static void add_operand(struct sp_scene * scene, const char * role, const struct sp_tensor * tensor) {
    if (tensor && tensor->parent) {
        SP_PUSH(&scene->tensors, show((struct sp_role) {sp_format("%s_parent", role), tensor->parent}));
    }
    if (tensor) {
        SP_PUSH(&scene->tensors, show((struct sp_role) {role, tensor}));
    }
}

static void add_finding(const struct sp_violation * violation, void * context) {
    const struct review * review = context;
    struct sp_result * result = review->result;
    if (sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK) {
        sp_strings_add_once(&result->fallbacks, review->tensor->op);
        return;
    }
    struct sp_finding finding = {sp_violation_id(violation),
                                 violation->message,
                                 sp_format("node %zu of graph %zu", review->node, review->graph + 1),
                                 .effect = sp_violation_effect(violation),
                                 .place = place_of(review->tensor),
                                 .points = json_pack("[o]", sp_piece_of_subject(NULL))};
    finding.place.file = finding.place.file ? finding.place.file : review->path;
    for (size_t i = 0; i < result->findings.count; i++) {
        if (sp_equal(result->findings.items[i].message, finding.message) &&
            sp_equal(result->findings.items[i].place.file, finding.place.file)) {
            return;
        }
    }
    for (size_t i = 0; i < SP_MAX_ROLES; i++) {
        if (violation->roles[i].tensor) {
            SP_PUSH(&finding.tensors, show(violation->roles[i]));
        }
    }
    for (size_t i = 0; i < SP_MAX_SOURCES; i++) {
        add_operand(&finding.scene, sp_format("src%zu", i), review->tensor->sources[i]);
    }
    add_operand(&finding.scene, "node", review->tensor);
    memcpy(finding.scene.op_params, review->tensor->op_params, sizeof finding.scene.op_params);
    SP_PUSH(&result->findings, finding);
}

static void choose_backends(struct sp_target * target, const struct sp_capture_options * options,
                            const struct sp_captured_graph * graph, const struct sp_captured_node * node) {
    int recorded = node->cuda_arch ? node->cuda_arch : graph->asked_cuda_arch;
    target->cpu = sp_equal(options->backend ? options->backend : node->backend, options->backend ? "cpu" : "CPU");
    bool cuda = options->backend ? !target->cpu : recorded || options->cuda_arch;
    target->cuda_arch = !cuda                ? 0
                        : options->cuda_arch ? (int) strtol(options->cuda_arch, NULL, 10)
                        : recorded           ? recorded
                                             : SP_DEFAULT_CUDA_ARCH;
}

static void review_graph(struct review * review, const struct sp_captured_graph * graph,
                         const struct sp_capture_options * options, struct sp_target target) {
    struct sp_result * result = review->result;
    target.missing = sp_missing_changes(options->as_of, graph->changes, graph->ggml_version);
    for (review->node = 0; review->node < graph->nodes.count; review->node++) {
        const struct sp_captured_node * node = &graph->nodes.items[review->node];
        choose_backends(&target, options, graph, node);
        review->tensor = node->tensor;
        const struct sp_check check = {&target, add_finding, review};
        if (sp_check_node(&check, node->tensor)) {
            sp_check_shapes(&check, node->tensor);
        }
        sp_strings_add_once(&result->operations, node->tensor->op);
        if (target.cpu || !target.cuda_arch) {
            sp_strings_add_once(target.cpu ? &result->backends : &result->unchecked_backends,
                                target.cpu ? "cpu" : node->backend);
        }
        if (target.cuda_arch) {
            sp_strings_add_once(&result->backends, "cuda");
        }
    }
    result->n_graphs++;
}

bool sp_captures_check(const struct sp_strings * paths, const struct sp_capture_options * options,
                       struct sp_result * result, struct sp_error * error) {
    struct sp_target target = {0};
    const char * problem = sp_target_load_rules(&target, options->rules);
    if (problem) {
        return sp_fail(error, "cannot load the project's rules: %s", problem);
    }
    for (size_t i = 0; i < paths->count; i++) {
        struct sp_captured_graphs graphs = {0};
        if (!sp_capture_read(paths->items[i], &graphs, error)) {
            return false;
        }
        for (size_t j = 0; j < graphs.count; j++) {
            review_graph(&(struct review) {.result = result, .path = paths->items[i], .graph = j}, &graphs.items[j],
                         options, target);
        }
    }
    return result->operations.count || sp_fail(error, "%s has no node, so there is nothing to check", paths->items[0]);
}
