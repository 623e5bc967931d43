#include "analyzer/dispatch/amender.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/dispatch/amendment.h"
#include "analyzer/dispatch/instance.h"
#include "base/file.h"
#include "base/process.h"
#include "base/random.h"
#include "rules/backend.h"
#include "runtime/ggml/words.h"

// A node, by the terms of its words.
struct known_node {
    struct sp_kind kind;
    bool has_kind;
    struct sp_instance instances[SP_N_BACKENDS]; // each made on first need
};

struct amender {
    struct sp_amender base;
    struct sp_target target;
    unsigned traced;
    const char * reason;
    pthread_mutex_t lock; // of all that follows
    struct sp_summaries summaries;
    struct sp_space space;
    struct sp_facts facts; // the ranges of the record in hand
    struct sp_evaluator evaluator;
    struct sp_map nodes;
};

// One record, while the lock is held.
struct pass {
    struct amender * amender;
    struct sp_amendment amendment;
    struct sp_import import;
    struct sp_point point;
    uint64_t ranges; // a digest of them
    double deadline;
    bool has_scenes;
    struct sp_map denied; // the tests that are steps already
};

static uint64_t mix(uint64_t key, uint64_t word) {
    key ^= word;
    return sp_random(&key) | 1;
}

static bool begin(struct pass * pass, const struct sp_record * record) {
    struct amender * amender = pass->amender;
    pthread_mutex_lock(&amender->lock);
    if (!sp_space_import(&amender->space, record, &pass->import, &pass->point)) {
        return false;
    }
    sp_evaluator_move(&amender->evaluator, &pass->point);
    sp_facts_reset(&amender->facts);
    for (uint32_t i = 0; i < record->n_parameters; i++) {
        const struct sp_recorded_parameter * parameter = &record->parameters[i];
        if (!parameter->n_labels) {
            sp_term term = sp_term_parameter(&amender->space.terms, pass->import.parameters[i]);
            sp_facts_learn(&amender->facts, (struct sp_literal) {{parameter->lo, parameter->hi}, term, false});
            pass->ranges = mix(mix(mix(pass->ranges, term), (uint64_t) parameter->lo), (uint64_t) parameter->hi);
        }
    }
    return true;
}

static void end(struct pass * pass) {
    pthread_mutex_unlock(&pass->amender->lock);
    free(pass->import.terms);
    sp_map_clear(&pass->denied);
}

static struct known_node * know(struct pass * pass, const struct sp_record * record,
                                const struct sp_recorded_node * node) {
    struct amender * amender = pass->amender;
    const struct sp_recorded_number * words = record->words + node->first_word;
    uint64_t key = mix(pass->ranges, node->n_words);
    for (uint32_t i = 0; i < node->n_words; i++) {
        key = words[i].term ? mix(mix(key, UINT64_MAX), pass->import.terms[words[i].term])
                            : mix(key, (uint64_t) words[i].value);
    }
    struct known_node * known = sp_map_get(&amender->nodes, key);
    if (!known) {
        sp_term terms[SP_MAX_WORDS];
        known = sp_allocate(1, sizeof *known);
        known->has_kind = node->n_words > 0;
        for (uint32_t i = 0; i < node->n_words; i++) {
            terms[i] = words[i].term ? pass->import.terms[words[i].term]
                                     : sp_term_constant(&amender->space.terms, words[i].value);
            known->has_kind &= terms[i] != 0;
        }
        known->has_kind = known->has_kind && sp_kind_make(&amender->facts, terms, node->n_words, &known->kind);
        sp_map_put(&amender->nodes, key, known);
    }
    return known;
}

// What one backend does with one node, throughout the region.
struct answer {
    const struct sp_outcome_case * outcome; // NULL if it passes, or nothing is known
    struct sp_literal cause;
    bool is_known;
};

static const struct sp_stack * first_use(const struct sp_record * record, uint32_t node) {
    uint32_t at = 0;
    while (at + 1 < record->n_uses && record->uses[at].node != node) {
        at++;
    }
    return &record->uses[at].made_at;
}

static struct answer apply(struct pass * pass, const struct sp_instance * instance, uint32_t node) {
    struct sp_evaluator * evaluator = &pass->amender->evaluator;
    struct answer answer = {.is_known = instance->is_whole};
    for (const struct sp_instance_test * test = instance->tests.items;
         test < instance->tests.items + instance->tests.count; test++) {
        if (sp_literals_hold(evaluator, &test->literals, &pass->point)) {
            for (size_t i = test->literals.count; i-- > 0;) {
                answer.cause =
                    sp_amend_step(&pass->amendment, test->literals.items[i], first_use(pass->amendment.record, node));
            }
            return (struct answer) {test->outcome, answer.cause, true};
        }
        uint64_t key = mix(mix(mix(test->denial.outside, test->denial.term), (uint64_t) test->denial.range.lo),
                           (uint64_t) test->denial.range.hi);
        if (!sp_evaluate_literal(evaluator, test->denial)) { // its value is too large
            answer.is_known = false;
        } else if (!sp_map_get(&pass->denied, key)) {
            sp_map_put(&pass->denied, key, pass);
            sp_amend_step(&pass->amendment, test->denial, first_use(pass->amendment.record, node));
        }
    }
    return answer;
}

static struct answer ask(struct pass * pass, uint32_t node, enum sp_backend_id backend) {
    struct amender * amender = pass->amender;
    const struct sp_record * record = pass->amendment.record;
    struct known_node * known = amender->traced >> backend & 1 ? know(pass, record, &record->nodes[node]) : NULL;
    struct sp_instance * instance = known && known->has_kind ? &known->instances[backend] : NULL;
    if (instance && !instance->summary) {
        const struct sp_summary * summary =
            sp_summary_of(&amender->summaries, backend, &known->kind, pass->deadline - sp_seconds());
        *instance = sp_instance_make(summary, &amender->summaries.space.terms, &known->kind, &amender->facts);
    }
    struct answer answer = instance ? apply(pass, instance, node) : (struct answer) {0};
    if (!answer.is_known) {
        const char * reason = instance ? instance->summary->reason
                              : known  ? "a number in the node has no formula, or no bounds"
                                       : amender->reason;
        struct sp_place place = instance ? instance->summary->place : (struct sp_place) {0};
        char * note =
            sp_format("%s\t%s\t%d\t%s\t%s", record->text + record->nodes[node].op, sp_backends[backend]->title,
                      place.line, place.file ? place.file : "", reason ? reason : "");
        sp_amend_note(&pass->amendment, SP_NOTE_UNTRACED, note);
        free(note);
    }
    return answer;
}

static char * words_text(const struct sp_record * record, const struct sp_recorded_node * node) {
    char * text = NULL;
    for (uint32_t i = 0; i < node->n_words; i++) {
        sp_append(&text, "%s%" PRId64, i ? " " : "", record->words[node->first_word + i].value);
    }
    return text;
}

static void show_operands(struct pass * pass, const struct sp_recorded_scene * scene,
                          struct sp_recorded_violation * violation) {
    const struct sp_strings * roles = SP_STRINGS("node", "src0", "src1");
    violation->scene = *scene;
    for (size_t i = 0; i < roles->count * scene->n_tensors; i++) {
        struct sp_recorded_tensor tensor = scene->tensors[i % scene->n_tensors];
        if (sp_equal(pass->amendment.record->text + tensor.role, roles->items[i / scene->n_tensors])) {
            tensor.role = i < scene->n_tensors ? sp_amend_text(&pass->amendment, "result") : tensor.role;
            violation->tensors[violation->n_tensors++] = tensor;
        }
    }
}

static char * place_text(const struct pass * pass, struct sp_place place) {
    const char * folder = pass->amender->summaries.program->recipe->ggml.folder;
    return place.file ? sp_format(", at %s:%d", sp_path_shorten(place.file, folder), place.line) : sp_format("%s", "");
}

static void add_violations(struct pass * pass, uint32_t node, enum sp_backend_id backend, struct answer answer) {
    struct sp_record * record = pass->amendment.record;
    char *place = place_text(pass, answer.outcome->place), *message = sp_format("%s%s", answer.outcome->message, place),
         *words = words_text(record, &record->nodes[node]);
    sp_text texts[] = {sp_amend_text(&pass->amendment, answer.outcome->rule), sp_amend_text(&pass->amendment, message),
                       sp_amend_text(&pass->amendment, words)};
    for (const struct sp_recorded_use * use = record->uses; use < record->uses + record->n_uses; use++) {
        struct sp_recorded_violation * violation = use->node == node ? sp_amend_violation(&pass->amendment) : NULL;
        if (violation) {
            *violation = (struct sp_recorded_violation) {
                texts[0],           texts[1],         answer.outcome->effect,
                answer.cause,       use->made_at,     .digest = record->nodes[node].digest,
                .backend = backend, .words = texts[2]};
        }
        if (violation && pass->has_scenes) {
            show_operands(pass, &record->scenes[node], violation);
        }
    }
    free(place);
    free(message);
    free(words);
}

// The book's claims are dropped by taking their rule away. One that the trace bears out keeps its rule, which a
// baseline may know, and gains the backend's line.
static void settle(struct pass * pass, uint32_t node, enum sp_backend_id backend, struct answer answer, bool computes) {
    struct sp_record * record = pass->amendment.record;
    bool fails = computes && answer.outcome, is_claimed = false;
    for (struct sp_recorded_violation * claim = record->violations; claim < record->violations + record->n_violations;
         claim++) {
        if (claim->digest != record->nodes[node].digest || claim->backend != backend) {
            continue;
        }
        if (claim->is_declined) {
            claim->rule = computes && answer.is_known ? 0 : claim->rule;
            continue;
        }
        bool is_same = fails && (sp_equal(record->text + claim->rule, answer.outcome->rule) ||
                                 (claim->effect == SP_EFFECT_ABORTS && answer.outcome->effect == SP_EFFECT_ABORTS));
        if (is_same) {
            char *place = place_text(pass, answer.outcome->place),
                 *message = sp_format("%s%s", record->text + claim->message, place);
            claim->message = sp_amend_text(&pass->amendment, message);
            free(place);
            free(message);
        } else if (!computes || (claim->is_restated && answer.is_known && !fails)) {
            claim->rule = 0;
        }
        is_claimed |= is_same;
    }
    if (fails && !is_claimed) {
        add_violations(pass, node, backend, answer);
    }
}

static void amend_node(struct pass * pass, uint32_t node) {
    const struct sp_target * target = &pass->amender->target;
    const struct sp_recorded_node * recorded = &pass->amendment.record->nodes[node];
    bool falls_back = false;
    for (enum sp_backend_id backend = SP_BACKEND_cpu + 1; backend < SP_N_BACKENDS; backend++) {
        if (target->devices[backend]) {
            struct answer answer = ask(pass, node, backend);
            bool declines = answer.outcome && !answer.outcome->rule;
            settle(pass, node, backend, answer, !declines);
            falls_back |= answer.is_known ? declines : recorded->is_declined;
        }
    }
    if (falls_back) {
        sp_amend_note(&pass->amendment, SP_NOTE_FALLBACK, pass->amendment.record->text + recorded->op);
    }
    bool computes = target->cpu || falls_back;
    settle(pass, node, SP_BACKEND_cpu, computes ? ask(pass, node, SP_BACKEND_cpu) : (struct answer) {0}, computes);
}

static void remove_dropped_claims(struct sp_record * record) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < record->n_violations; i++) {
        if (record->violations[i].rule && kept++ < i) {
            record->violations[kept - 1] = record->violations[i];
        }
    }
    record->n_violations = kept;
}

static void amend(struct sp_amender * base, struct sp_record * record, bool has_scenes, double seconds) {
    struct pass pass = {(struct amender *) base, .deadline = sp_seconds() + seconds, .has_scenes = has_scenes};
    if (record->outcome == SP_OUTCOME_LOST || record->outcome == SP_OUTCOME_ERROR ||
        record->outcome == SP_OUTCOME_EXCLUDED) {
        return;
    }
    pass.amendment = (struct sp_amendment) {.record = record, .space = &pass.amender->space, .import = &pass.import};
    pass.amendment.is_full = !begin(&pass, record);
    for (uint32_t i = 0; i < record->n_nodes && !pass.amendment.is_full; i++) {
        amend_node(&pass, i);
    }
    remove_dropped_claims(record);
    sp_amendment_close(&pass.amendment);
    end(&pass);
}

static bool confirm(struct sp_amender * base, const struct sp_record * record,
                    const struct sp_recorded_violation * violation) {
    struct pass pass = {.amender = (struct amender *) base};
    const struct sp_recorded_node * node = record->nodes;
    while (node->digest != violation->digest) {
        node++;
    }
    bool fails = begin(&pass, record);
    if (fails) {
        const struct sp_kind * kind = &know(&pass, record, node)->kind;
        int64_t values[SP_MAX_VARIABLES];
        for (size_t i = 0; i < kind->n_variables; i++) {
            values[i] = (int64_t) sp_evaluate(&pass.amender->evaluator, kind->variables[i]);
        }
        fails = sp_kind_fails_at(&pass.amender->summaries, violation->backend, kind, values);
    }
    end(&pass);
    return fails;
}

struct sp_amender * sp_amender_make(const struct sp_program * program, unsigned traced, const struct sp_target * target,
                                    const char * reason) {
    struct amender * amender = sp_allocate(1, sizeof *amender);
    *amender = (struct amender) {{amend, confirm, {{0}}}, *target, traced, reason, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (traced) {
        sp_summaries_open(&amender->summaries, program);
        amender->base.key = amender->summaries.key;
    }
    sp_terms_init(&amender->space.terms);
    sp_facts_init(&amender->facts, &amender->space.terms);
    sp_evaluator_init(&amender->evaluator, &amender->space.terms);
    return &amender->base;
}
