#include "runtime/exec/against.h"
#include "runtime/exec/report.h"
#include "runtime/ggml/describe.h"
#include "runtime/settings/target.h"

#include <math.h>

static void print_plainly(const char * before, const char * words, FILE * file) {
    char * text = sp_format("%s", before);
    sp_append_plainly(&text, words);
    fputs(text, file);
    free(text);
}

static void print_call(const struct sp_launch * launch, FILE * file) {
    json_t *call = sp_describe_launch(launch), *value = NULL;
    const char * name = NULL;
    fputc(' ', file);
    json_object_foreach(call, name, value) {
        fprintf(file, " %s=%s", name, json_is_string(value) ? json_string_value(value) : "");
        for (size_t i = 0; i < (json_is_integer(value) ? 1 : json_array_size(value)); i++) {
            fprintf(file, "%s%lld", i ? "," : "",
                    json_integer_value(json_is_array(value) ? json_array_get(value, i) : value));
        }
    }
    fputs(launch->routine == SP_ROUTINE_GEMM ? " arguments=ok\n" : "\n", file);
    json_decref(call);
}

static void print_violation(const struct sp_violation * violation, const struct sp_tensor * node, FILE * file) {
    const char * place = ((const struct sp_captured_tensor *) node->origin)->made_at;
    char * text = sp_format("  error: %s [%s]\n  %-12s %s\n", violation->message, sp_violation_id(violation), "effect",
                            sp_effect_name(sp_violation_effect(violation)));
    for (size_t i = 0; i < SP_MAX_ROLES; i++) {
        if (violation->roles[i].tensor) {
            sp_append_role(&text, violation->roles[i]);
        }
    }
    fputs(text, file);
    free(text);
    if (place) {
        print_plainly("  built at     ", place, file);
        fputc('\n', file);
    }
}

static void print_fate(const struct sp_node_outcome * outcome, FILE * file) {
    static const char * const words[SP_FATE_NOT_RUN + 1] = {
        [SP_FATE_STOPPED] = "stopped before any launch",      [SP_FATE_MATCHED] = "ran, and matched the CPU",
        [SP_FATE_NOT_COMPARED] = "ran, and was not compared", [SP_FATE_WRONG] = "ran, and is wrong",
        [SP_FATE_ON_CPU] = "ran on ggml's CPU backend",       [SP_FATE_NOT_RUN] = "not run"};
    if (words[outcome->fate]) {
        fprintf(file, "  %-12s %s%s%s", "here", words[outcome->fate], outcome->reason ? ": " : "",
                outcome->reason ? outcome->reason : "");
        fprintf(file, outcome->comparison.is_made ? " (error=%.1e tolerance=%.0e)\n" : "\n", outcome->comparison.error,
                outcome->comparison.tolerance);
    }
}

static void print_trial(const struct sp_execution * execution, size_t index, FILE * file) {
    static const char * const words[] = {"not run",
                                         "declined it, so a scheduler would use the CPU",
                                         "aborted",
                                         "faulted",
                                         "gave a wrong result",
                                         "ran, with nothing to compare it with",
                                         "fine"};
    const struct sp_trial * trial = &execution->trials[index];
    fprintf(file, "  %-12s %s", "ggml-cuda", words[trial->ending]);
    if (trial->ending == SP_ENDING_WRONG) {
        fprintf(file, " (error=%.1e)", trial->error);
    }
    print_plainly(*trial->said ? ": " : "", trial->said, file);
    fputs(sp_execution_surprises(execution, index) ? "\n  error: no rule predicts this\n" : "\n", file);
}

static void print_node(const struct sp_execution * execution, size_t index, bool is_dry, FILE * file) {
    const struct sp_step * step = &execution->plan.steps.items[index];
    const struct sp_node_outcome * outcome = &execution->outcomes[index];
    const struct sp_ruling * ruling = &outcome->ruling;
    bool is_usual =
        outcome->fate <= SP_FATE_NOTHING_TO_DO || outcome->fate == SP_FATE_MATCHED || outcome->fate == SP_FATE_ON_CPU;
    if (is_usual && !ruling->is_broken && !outcome->newer_rule && !sp_execution_surprises(execution, index)) {
        return;
    }
    fprintf(file, "node=%zu", index);
    print_plainly(" op=", step->node->op, file);
    fprintf(file, " rules=%s",
            ruling->is_broken  ? sp_violation_id(&ruling->violation)
            : ruling->is_valid ? "ok"
                               : "unchecked");
    print_plainly(" name=", step->node->name, file);
    fputc('\n', file);
    if (ruling->is_broken) {
        print_violation(&ruling->violation, step->node, file);
    }
    if (outcome->newer_rule) {
        fprintf(file, "  note: a later ggml would break [%s] here; --as-of chooses the date\n", outcome->newer_rule);
    }
    if (is_dry && outcome->fate == SP_FATE_PLANNED && step->site == SP_SITE_CPU) {
        fputs("  kernel=ggml-cpu\n", file);
    }
    for (size_t i = 0; i < step->n_launches && outcome->fate >= SP_FATE_PLANNED; i++) {
        print_call(&execution->plan.launches.items[step->first_launch + i], file);
    }
    print_fate(outcome, file);
    if (execution->trials) {
        print_trial(execution, index, file);
    }
}

static bool shares_row(const struct sp_execution * execution, size_t a, size_t b) {
    return execution->outcomes[a].fate == execution->outcomes[b].fate &&
           execution->outcomes[a].comparison.tolerance == execution->outcomes[b].comparison.tolerance &&
           sp_equal(execution->plan.steps.items[a].node->op, execution->plan.steps.items[b].node->op);
}

// One row for each operation and tolerance.
static void print_summary(const struct sp_execution * execution, FILE * file) {
    size_t count = execution->plan.steps.count;
    bool * is_counted = sp_allocate(count, sizeof *is_counted);
    for (size_t i = 0; i < count; i++) {
        const struct sp_node_outcome * first = &execution->outcomes[i];
        if (is_counted[i] || (first->fate != SP_FATE_MATCHED && first->fate != SP_FATE_ON_CPU)) {
            continue;
        }
        size_t n_nodes = 0;
        double worst = 0;
        for (size_t j = i; j < count; j++) {
            if (shares_row(execution, i, j)) {
                is_counted[j] = true;
                n_nodes++;
                worst = fmax(worst, execution->outcomes[j].comparison.error);
            }
        }
        print_plainly("  op=", execution->plan.steps.items[i].node->op, file);
        fprintf(file,
                first->fate == SP_FATE_MATCHED ? " nodes=%zu on=gpu worst_error=%.1e tolerance=%.0e\n"
                                               : " nodes=%zu on=ggml-cpu\n",
                n_nodes, worst, first->comparison.tolerance);
    }
    free(is_counted);
}

static void print_trials(const struct sp_execution * execution, FILE * file) {
    size_t counts[SP_ENDING_FINE + 1] = {0};
    for (size_t i = 0; i < execution->plan.steps.count; i++) {
        counts[execution->trials[i].ending]++;
    }
    fputs("  ggml-cuda:", file);
    for (int ending = SP_ENDING_FINE; ending > SP_ENDING_NOT_RUN; ending--) {
        fprintf(file, " %s=%zu", sp_ending_name((enum sp_ending) ending), counts[ending]);
    }
    fputc('\n', file);
}

void sp_print_execution(const struct sp_execution * execution, bool is_dry, FILE * file) {
    const struct sp_plan * plan = &execution->plan;
    fprintf(file, "graph=%zu nodes=%zu bytes=%lld cuda_arch=%d", execution->number, plan->steps.count,
            (long long) plan->bytes, execution->cuda_arch);
    print_plainly(" ggml=", plan->graph->ggml_version ? plan->graph->ggml_version : "unknown", file);
    if (plan->graph->point && *plan->graph->point) {
        print_plainly(" at ", plan->graph->point, file);
    }
    fputc('\n', file);
    for (size_t i = 0; i < plan->steps.count; i++) {
        print_node(execution, i, is_dry, file);
    }
    print_summary(execution, file);
    if (execution->trials) {
        print_trials(execution, file);
    }
    if (execution->seconds > 0) {
        fprintf(file, "  replay_ms=%.3f\n", 1e3 * execution->seconds);
    }
    fputc('\n', file);
}

void sp_print_verdict(const struct sp_exec_result * result, const char * card, FILE * file) {
    fprintf(file, "%s: broken_rules=%zu wrong=%zu unchecked=%zu on_gpu=%zu on_cpu=%zu",
            sp_exec_verdict_name(result->verdict), result->n_broken_rules, result->n_wrong, result->n_unchecked,
            result->n_on_gpu, result->n_on_cpu);
    if (card) {
        fprintf(file, " (%s; compared with ggml %s)\n", card,
                sp_linked_ggml_version() ? sp_linked_ggml_version() : "of no version");
    } else {
        fputs(" (a dry run: nothing was computed)\n", file);
    }
}
