// The CUDA rules against what a card did. OBSERVED=FILE checks a new survey instead of the stored ones.
#include "rules/backend.h"
#include "rules/graph.h"
#include "runtime/settings/target.h"
#include "tests/observation.h"
#include "tests/testing.h"

#include <glob.h>

enum prediction { RUNS, FALLS_BACK, MAY_FAIL, IS_WRONG, ABORTS, N_PREDICTIONS };
enum { FINE, RAN, DECLINED, WRONG, ABORTED, FAULTED, N_OUTCOMES };
enum { LEAST_ROWS = 5000 };

static const char * const predictions[] = {"runs", "falls back", "may fail", "is wrong", "aborts"};
static const char * const outcomes[] = {"fine", "ran", "declined", "wrong", "aborted", "faulted"};

// The two ways to end the process count alike: which of them a bad address leads to is the driver's affair.
static const bool agrees[N_PREDICTIONS][N_OUTCOMES] = {
    [RUNS] = {[FINE] = true, [RAN] = true},
    [FALLS_BACK] = {[DECLINED] = true},
    [MAY_FAIL] = {true, true, false, true, true, true},
    [IS_WRONG] = {[WRONG] = true},
    [ABORTS] = {[ABORTED] = true, [FAULTED] = true},
};

struct forecast {
    enum prediction prediction;
    const char * message;
};

static void note(const struct sp_violation * violation, void * forecast) {
    static const enum prediction of_effect[] = {[SP_EFFECT_ABORTS] = ABORTS,
                                                [SP_EFFECT_WRONG] = IS_WRONG,
                                                [SP_EFFECT_FALLS_BACK] = FALLS_BACK,
                                                [SP_EFFECT_MAY_FAIL] = MAY_FAIL};
    // The CPU's rules apply only to what CUDA has declined.
    bool is_declined = violation->is_declined || violation->backend == sp_backends[SP_BACKEND_cpu];
    *(struct forecast *) forecast =
        (struct forecast) {is_declined ? FALLS_BACK : of_effect[sp_violation_effect(violation)], violation->message};
}

static bool check_row(json_t * row, const struct sp_target * target, size_t counts[N_PREDICTIONS][N_OUTCOMES]) {
    struct observation seen;
    assert_true(observation_read(row, &seen));
    size_t outcome = 0;
    while (outcome < N_OUTCOMES - 1 && !sp_equal(outcomes[outcome], seen.outcome)) {
        outcome++;
    }
    assert_string_equal(outcomes[outcome], seen.outcome);
    struct forecast forecast = {RUNS, ""};
    sp_check_node(&(struct sp_check) {target, note, &forecast}, &seen.tensors[0]);
    // An element that clamp skips may lie between the bounds already.
    bool hides = sp_tensor_has_op(&seen.tensors[0], "CLAMP");
    forecast.prediction = forecast.prediction == IS_WRONG && hides ? MAY_FAIL : forecast.prediction;
    counts[forecast.prediction][outcome]++;
    if (!agrees[forecast.prediction][outcome] || getenv("EVERY_ROW")) {
        printf("predicted \"%s\" (%s): %s\n", predictions[forecast.prediction], forecast.message,
               json_dumps(row, JSON_COMPACT));
    }
    return agrees[forecast.prediction][outcome];
}

static size_t check_file(const char * path, size_t counts[N_PREDICTIONS][N_OUTCOMES]) {
    FILE * file = fopen(path, "re");
    assert_non_null(file);

    int format_version = 0;
    struct sp_target_facts facts = {0};
    json_t * head = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    assert_int_equal(json_unpack(head, "{s:i, s:s, s:i}", "version", &format_version, "ggml", &facts.version,
                                 "cuda_arch", &facts.devices[SP_BACKEND_cuda]),
                     0);
    assert_int_equal(format_version, 1);
    struct sp_target target = sp_target_make(&(struct sp_target_options) {0}, &facts);
    size_t n_disagreements = 0;
    for (json_t * row; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(row)) {
        n_disagreements += !check_row(row, &target, counts);
    }
    assert_true(feof(file));
    json_decref(head);
    fclose(file);
    return n_disagreements;
}

static void the_rules_predict_what_the_card_did(void ** state) {
    (void) state;
    glob_t files;
    const char * asked = getenv("OBSERVED");
    assert_int_equal(glob(asked ? asked : "testdata/observed/*.jsonl", 0, NULL, &files), 0);
    size_t counts[N_PREDICTIONS][N_OUTCOMES] = {0}, n_disagreements = 0, n_rows = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        n_disagreements += check_file(files.gl_pathv[i], counts);
    }
    globfree(&files);
    for (int prediction = 0; prediction < N_PREDICTIONS; prediction++) {
        printf("%-10s", predictions[prediction]);
        for (int outcome = 0; outcome < N_OUTCOMES; outcome++) {
            printf(" %s=%zu", outcomes[outcome], counts[prediction][outcome]);
            n_rows += counts[prediction][outcome];
        }
        putchar('\n');
    }
    assert_int_equal(n_disagreements, 0);
    assert_true(asked || n_rows >= LEAST_ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_rules_predict_what_the_card_did)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
