// Follows the axes through each graph of a record.
#include "analyzer/amend/pass.h"
#include "analyzer/axes/axes.h"
#include "base/random.h"
#include "runtime/ggml/words.h"

// What holds of one graph wherever the literals do.
struct analysis {
    struct sp_literals literals;
    struct sp_confusions confusions;
    const struct analysis * older;
    bool is_local; // and only in the region that it was made for
};

static void read_layout(struct sp_pass * pass, const struct sp_recorded_number * words,
                        struct sp_graph_tensor * tensor) {
    tensor->offset = sp_pass_term(pass, words[SP_WORD_OFFSET]);
    tensor->has_layout = tensor->offset;
    for (size_t i = 0; i < SP_DIMS; i++) {
        tensor->ne[i] = sp_pass_term(pass, words[SP_WORD_NE + i]);
        tensor->nb[i] = sp_pass_term(pass, words[SP_WORD_NB + i]);
        tensor->has_layout &= tensor->ne[i] && tensor->nb[i];
    }
}

static struct sp_graph_tensor * read_node(struct sp_pass * pass, const struct sp_skeleton * skeleton,
                                          const struct sp_recorded_link * link, struct sp_graph_tensor * tensors) {
    const struct sp_record * record = skeleton->record;
    const struct sp_recorded_node * recorded = sp_link_node(record, link);
    const struct sp_recorded_number * words = record->words + (recorded ? recorded->first_word : 0);
    const uint32_t * numbers = sp_skeleton_numbers(skeleton, link);
    struct sp_graph_tensor * node = &tensors[*numbers];
    node->is_node = true;
    node->is_output = link->is_output;
    node->order = record->edges[link->first_edge].tensor;
    for (size_t i = 0; i < link->n_edges; i++) {
        const struct sp_recorded_number * own = words + SP_WORD_TENSORS + i * SP_TENSOR_WORDS;
        struct sp_graph_tensor * tensor = &tensors[numbers[2 * i]];
        tensor->owner = &tensors[numbers[2 * i + 1]];
        if (recorded && !tensor->has_layout) {
            read_layout(pass, own, tensor);
        }
        if (i) {
            node->sources[(recorded ? (size_t) own[SP_WORD_PLACE].value : i) - 1] = tensor;
        }
    }
    if (recorded) {
        node->op = sp_op_find(record->text + recorded->op);
        node->size = recorded->type_size;
        node->block = recorded->block;
        for (size_t i = 0; i < SP_DIMS; i++) {
            node->params[i] = words[SP_WORD_PARAMS + i].value;
        }
    }
    return node;
}

static struct analysis * analyse(struct sp_pass * pass, const struct sp_skeleton * skeleton, bool is_complete) {
    struct sp_graph_tensor * tensors = sp_allocate(skeleton->n_tensors, sizeof *tensors);
    struct sp_whole_graph graph = {(struct sp_graph_tensor **) sp_allocate(skeleton->count, sizeof *graph.nodes),
                                   skeleton->count, is_complete};
    for (size_t i = 0; i < skeleton->n_tensors; i++) {
        tensors[i].owner = &tensors[i];
    }
    for (size_t i = 0; i < skeleton->count; i++) {
        graph.nodes[i] = read_node(pass, skeleton, &skeleton->links[i], tensors);
    }
    struct sp_reasoning reasoning = {
        .space = &pass->tracing->space, .facts = &pass->tracing->facts, .evaluator = &pass->tracing->evaluator};
    sp_check_axes(&reasoning, &graph);
    free(tensors);
    free((void *) graph.nodes);
    struct analysis * analysis = sp_allocate(1, sizeof *analysis);
    analysis->confusions = reasoning.confusions;
    analysis->is_local = reasoning.is_local;
    for (size_t i = 0; i < reasoning.literals.count; i++) {
        size_t at = 0;
        while (at < analysis->literals.count &&
               !sp_literal_entails(analysis->literals.items[at], reasoning.literals.items[i])) {
            at++;
        }
        if (at == analysis->literals.count) {
            SP_PUSH(&analysis->literals, reasoning.literals.items[i]);
        }
    }
    free(reasoning.literals.items);
    return analysis;
}

static void add_violation(struct sp_pass * pass, const struct sp_recorded_use * use,
                          const struct sp_confusion * confusion) {
    struct sp_recorded_violation * violation = sp_amend_violation(&pass->amendment);
    if (violation) {
        *violation = (struct sp_recorded_violation) {sp_amend_text(&pass->amendment, sp_rules[confusion->rule].id),
                                                     sp_amend_text(&pass->amendment, confusion->message),
                                                     sp_rules[confusion->rule].effect,
                                                     sp_amend_literal(&pass->amendment, confusion->cause),
                                                     use->made_at,
                                                     .words = sp_pass_words_text(pass, use->node)};
        sp_pass_show(pass, use->node, confusion->shown, violation);
    }
}

void sp_pass_follow_axes(struct sp_pass * pass, const struct sp_skeleton * skeleton, bool is_complete,
                         struct sp_map * seen) {
    const struct sp_record * record = skeleton->record;
    const struct sp_stack * stack = NULL;
    uint64_t key = sp_mix_word(skeleton->digest, is_complete);
    for (const struct sp_recorded_link * link = skeleton->links; link < skeleton->links + skeleton->count; link++) {
        if (sp_link_node(record, link)) {
            key = sp_mix_word(key, sp_pass_key(pass, record->uses[link->use].node));
            stack = &record->uses[link->use].made_at;
        }
    }
    if (!stack) {
        return;
    }
    const struct analysis *newest = sp_map_get(&pass->tracing->analyses, key), *analysis = newest;
    while (analysis &&
           (analysis->is_local || !sp_literals_hold(&pass->tracing->evaluator, &analysis->literals, &pass->point))) {
        analysis = analysis->older;
    }
    if (!analysis) {
        struct analysis * made = analyse(pass, skeleton, is_complete);
        made->older = newest;
        sp_map_put(&pass->tracing->analyses, key, made);
        analysis = made;
    }
    for (size_t i = 0; i < analysis->literals.count; i++) {
        sp_pass_add_step(pass, analysis->literals.items[i], stack);
    }
    for (size_t i = 0; i < analysis->confusions.count; i++) {
        const struct sp_confusion * confusion = &analysis->confusions.items[i];
        uint32_t use = skeleton->links[confusion->node].use;
        uint64_t here = sp_mix_word(sp_mix_word(UINT64_MAX, use), confusion->rule);
        if (!sp_map_get(seen, here)) {
            sp_map_put(seen, here, seen);
            add_violation(pass, &record->uses[use], confusion);
        }
    }
}
