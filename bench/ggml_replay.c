#include "bench/ggml_replay.h"

#include "runtime/exec/ggml_library.h"
#include "runtime/exec/seed.h"

static struct ggml_tensor * rebuild(const struct sp_captured_graph * graph) {
    struct ggml_tensor * tensors = sp_allocate(graph->n_tensors, sizeof *tensors);
    for (size_t i = 0; i < graph->n_tensors; i++) {
        const struct sp_tensor * tensor = &graph->tensors[i].tensor;
        tensors[i] = sp_ggml_leaf(tensor, NULL);
        tensors[i].view_src = tensor->parent ? &tensors[sp_captured_index(graph, tensor->parent)] : NULL;
        tensors[i].view_offs = tensor->offset;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct sp_tensor * node = graph->nodes.items[i].tensor;
        struct ggml_tensor * rebuilt = &tensors[sp_captured_index(graph, node)];
        sp_ggml_set_operation(rebuilt, node);
        for (int j = 0; j < SP_MAX_SOURCES; j++) {
            rebuilt->src[j] = node->sources[j] ? &tensors[sp_captured_index(graph, node->sources[j])] : NULL;
        }
    }
    return tensors;
}

static bool upload_inputs(const struct sp_image * image, ggml_backend_t cuda, struct ggml_tensor * tensors) {
    const struct sp_plan * plan = image->plan;
    sp_seed_inputs(image);
    for (size_t i = 0; i < plan->steps.count; i++) {
        sp_seed_ids(image, plan->steps.items[i].node, &(bool) {false});
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        struct ggml_tensor * input = &tensors[sp_captured_index(plan->graph, plan->inputs.items[i])];
        ggml_backend_buffer_t buffer = ggml_backend_alloc_buffer(
            cuda, ggml_backend_buft_get_alloc_size(ggml_backend_get_default_buffer_type(cuda), input));
        if (!buffer) {
            return false;
        }
        ggml_backend_buffer_set_usage(buffer, GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
        ggml_backend_tensor_alloc(buffer, input, ggml_backend_buffer_get_base(buffer));
        ggml_backend_tensor_set(input, sp_image_root(image, plan->inputs.items[i]), 0, ggml_nbytes(input));
    }
    return true;
}

bool ggml_replay_make(const struct sp_plan * plan, struct ggml_replay * replay, struct sp_error * error) {
    const struct sp_captured_graph * graph = plan->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        if (!sp_ggml_knows(graph->nodes.items[i].tensor)) {
            return sp_fail(error, "the loaded ggml does not know node %zu", i);
        }
    }
    ggml_backend_t backends[] = {sp_ggml_cuda(error), sp_ggml_cpu(1)};
    struct sp_image image = {0};
    if (!backends[0] || !sp_image_make(plan, 0, &image, error)) {
        return false;
    }
    struct ggml_tensor * tensors = rebuild(graph);
    bool fits = upload_inputs(&image, backends[0], tensors);
    sp_image_free(&image);
    struct ggml_context * context =
        ggml_init((struct ggml_init_params) {ggml_graph_overhead_custom(graph->n_tensors, false), NULL, true});
    *replay = (struct ggml_replay) {ggml_backend_sched_new(backends, NULL, 2, 2 * graph->n_tensors, false, true),
                                    ggml_new_graph_custom(context, graph->n_tensors, false), tensors};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        replay->last = &tensors[sp_captured_index(graph, graph->nodes.items[i].tensor)];
        ggml_build_forward_expand(replay->graph, replay->last);
    }
    if (!fits || !ggml_backend_sched_alloc_graph(replay->scheduler, replay->graph)) {
        return sp_fail(error, "ggml's CUDA backend has no memory for the graph");
    }
    return ggml_backend_sched_get_n_splits(replay->scheduler) == 1 ||
           sp_fail(error, "ggml leaves part of the graph to the CPU, so the two cannot be compared");
}
