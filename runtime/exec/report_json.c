#include "runtime/exec/against.h"
#include "runtime/exec/plan/view.h"
#include "runtime/exec/report.h"
#include "runtime/settings/target.h"

#include <math.h>

const char * sp_exec_verdict_name(enum sp_exec_verdict verdict) {
    return (const char *[]) {"passed", "failed", "error", "unknown"}[verdict];
}

static json_t * four(const int64_t * n) {
    return json_pack("[IIII]", n[0], n[1], n[2], n[3]);
}

json_t * sp_describe_launch(const struct sp_launch * launch) {
    const char *from = sp_encoding_name(launch->in[0].encoding), *to = sp_encoding_name(launch->out.encoding);
    const struct sp_gemm_arguments * g = &launch->gemm;
    if (launch->routine == SP_ROUTINE_GEMM) {
        return json_pack("{s:s, s:s, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:s, s:s}", "kernel",
                         launch->name, "type", from, "m", g->m, "n", g->n, "k", g->k, "lda", g->lda, "ldb", g->ldb,
                         "ldc", g->ldc, "stride_a", g->stride_a, "stride_b", g->stride_b, "stride_c", g->stride_c,
                         "batch", g->batch, "a", g->path_a, "b", g->path_b);
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:i, s:I, s:i}", "kernel", launch->name, "from", from, "to", to,
                     "ne", four(launch->out.ne), "strides_in", four(launch->in[0].nb), "strides_out",
                     four(launch->out.nb), "width", launch->width, "grid", launch->grid, "block", launch->block);
}

static json_t * number(bool is_known, double value) {
    return is_known && isfinite(value) ? json_real(value) : json_null();
}

static json_t * describe_node(const struct sp_execution * execution, size_t index) {
    static const char * const fates[] = {"not reached",  "nothing to do", "stopped", "planned", "matched",
                                         "not compared", "wrong",         "ran",     "not run"};
    const struct sp_step * step = &execution->plan.steps.items[index];
    const struct sp_node_outcome * outcome = &execution->outcomes[index];
    const struct sp_violation * violation = outcome->ruling.is_broken ? &outcome->ruling.violation : NULL;
    const struct sp_trial * trial = execution->trials ? &execution->trials[index] : NULL;
    json_t * calls = json_array();
    for (size_t i = 0; i < step->n_launches && outcome->fate >= SP_FATE_PLANNED; i++) {
        json_array_append_new(calls, sp_describe_launch(&execution->plan.launches.items[step->first_launch + i]));
    }
    return json_pack(
        "{s:I, s:o, s:o, s:s?, s:s, s:s?, s:s?, s:s?, s:s?, s:o, s:o, s:o, s:o}", "node", (json_int_t) index, "op",
        sp_json_text(step->node->op), "name", sp_json_text(step->node->name), "on",
        step->site == SP_SITE_GPU   ? "gpu"
        : step->site == SP_SITE_CPU ? "cpu"
                                    : NULL,
        "outcome", fates[outcome->fate], "reason", outcome->reason, "rule",
        violation ? sp_violation_id(violation) : NULL, "message", violation ? violation->message : NULL, "newer_rule",
        outcome->newer_rule, "calls", calls, "error", number(outcome->comparison.is_made, outcome->comparison.error),
        "tolerance", number(outcome->comparison.is_made, outcome->comparison.tolerance), "ggml_cuda",
        trial ? json_pack("{s:s, s:o}", "outcome", sp_ending_name(trial->ending), "said", sp_json_text(trial->said))
              : json_null());
}

json_t * sp_describe_execution(const struct sp_execution * execution) {
    json_t * nodes = json_array();
    for (size_t i = 0; i < execution->plan.steps.count; i++) {
        const struct sp_node_outcome * outcome = &execution->outcomes[i];
        if (outcome->fate >= SP_FATE_STOPPED || outcome->ruling.is_broken) {
            json_array_append_new(nodes, describe_node(execution, i));
        }
    }
    return json_pack("{s:I, s:o, s:i, s:I, s:o, s:o}", "graph", (json_int_t) execution->number, "point",
                     sp_json_text(execution->plan.graph->point), "cuda_arch", execution->cuda_arch, "bytes",
                     execution->plan.bytes, "seconds", number(execution->seconds > 0, execution->seconds), "nodes",
                     nodes);
}

void sp_print_json(const struct sp_exec_result * result, const char * card, json_t * graphs, FILE * file) {
    json_t * report =
        json_pack("{s:i, s:s, s:o, s:o, s:o, s:o}", "schema", 1, "verdict", sp_exec_verdict_name(result->verdict),
                  "error", sp_json_text(*result->error ? result->error : NULL), "card", sp_json_text(card), "ggml",
                  sp_json_text(sp_linked_ggml_version()), "graphs", graphs);
    json_dumpf(report, file, JSON_INDENT(1));
    fputc('\n', file);
    json_decref(report);
}
