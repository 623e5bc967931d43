// Runs seeded layouts on ggml's CUDA backend, and writes what happened for observed_test.
// Usage: survey FIRST COUNT PROCESSES >FILE. What ggml said of each failure goes to standard error.
#include "runtime/exec/against.h"
#include "runtime/exec/ggml_library.h"
#include "runtime/settings/target.h"
#include "tests/layouts.h"
#include "tests/observation.h"

static void print_row(json_t * row) {
    json_dumpf(row, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(row);
}

int main(int argc, char ** argv) {
    if (argc != 4 || !strtoul(argv[3], NULL, 10)) {
        fputs("usage: survey FIRST COUNT PROCESSES\n", stderr);
        return 2;
    }
    size_t first = strtoul(argv[1], NULL, 10), count = strtoul(argv[2], NULL, 10);
    struct sp_captured_graph * graphs = sp_allocate(count, sizeof *graphs);
    struct sp_execution * executions = sp_allocate(count, sizeof *executions);
    struct sp_error error = {0};
    struct sp_gpu gpu = {0};
    bool works = sp_ggml_open(&error);
    for (size_t i = 0; works && i < count; i++) {
        graphs[i] = layout_draw(first + i, true);
        works = sp_execution_plan(&graphs[i], &(struct sp_exec_options) {0}, &executions[i], &error);
    }
    if (!works || !sp_against_ggml_cuda(executions, count, 0, strtoul(argv[3], NULL, 10), &error) ||
        !sp_gpu_open(&gpu)) {
        fprintf(stderr, "survey: %s\n", error.message ? error.message : gpu.error.message);
        return 2;
    }
    print_row(json_pack("{s:s, s:i, s:s?, s:s, s:i}", "format", "shapeproof-observations", "version", 1, "ggml",
                        sp_linked_ggml_version(), "card", gpu.name, "cuda_arch", gpu.cuda_arch));
    for (size_t i = 0; i < count; i++) {
        const struct sp_trial * trial = executions[i].trials;
        if (trial->ending != SP_ENDING_NOT_RUN) {
            print_row(observation_write(first + i, sp_ending_name(trial->ending), graphs[i].nodes.items[0].tensor));
        }
        if (*trial->said || trial->ending == SP_ENDING_WRONG || trial->kills_cpu) {
            fprintf(stderr, "layout %zu: %s error=%.1e%s\n", first + i, trial->said, trial->error,
                    trial->kills_cpu ? " (the CPU died)" : "");
        }
    }
    return 0;
}
