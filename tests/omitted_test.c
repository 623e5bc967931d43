// A program that is built without some files finds out when it needs one.
#include "analyzer/build/omitted.h"
#include "analyzer/source/cache.h"
#include "base/file.h"
#include "base/process.h"
#include "tests/testing.h"

#include <stdlib.h>
#include <string.h>

#define DECLARATIONS                                                                                                   \
    "struct base { virtual int size(); };\nstruct rare : base { int size() override; };\n"                             \
    "int helper(int);\nextern int table[1];\n"

static struct sp_unit unit_with(const char * name, const char * text, enum sp_origin origin) {
    const char *root = getenv("TEST_TMPDIR"), *path = sp_format("%s/%s.cpp", root, name);
    assert_true(sp_file_write(path, text, strlen(text), &(struct sp_error) {0}));
    return (struct sp_unit) {path, root, .origin = origin, .is_cpp = true};
}

// Its main returns the expression if it has an argument, and else 0.
static struct sp_recipe * recipe_for(const char * name, const char * expression) {
    struct sp_recipe * recipe = sp_allocate(1, sizeof *recipe);
    *recipe =
        (struct sp_recipe) {sp_cache_open(&(struct sp_error) {0}), getenv("TEST_TMPDIR"), .links_whole_project = true};
    SP_PUSH(&recipe->harness,
            unit_with(name,
                      sp_format(DECLARATIONS
                                "int base::size() { return 1; }\nint main(int n, char **) { return n > 1 ? %s : 0; }\n",
                                expression),
                      SP_ORIGIN_HARNESS));
    SP_PUSH(&recipe->project,
            unit_with(sp_format("%s_rare", name),
                      DECLARATIONS "int rare::size() { return 0; }\nint helper(int) { return 0; }\nint table[1];\n",
                      SP_ORIGIN_PROJECT));
    SP_PUSH(&recipe->omitted, recipe->project.items->file);
    return recipe;
}

static bool runs(const struct sp_recipe * recipe, bool evaluates) {
    struct sp_program program;
    struct sp_error error = {0};
    char * output = NULL;
    if (!sp_program_build(recipe, false, &program, &error)) {
        fail_msg("%s", error.message);
    }
    return sp_process_run(evaluates ? SP_STRINGS(program.path, "yes") : SP_STRINGS(program.path), NULL, &output);
}

static void a_run_that_enters_an_omitted_file_has_it_built(void ** state) {
    (void) state;
    static const char * const uses[] = {"helper(n)", "((base *) new rare)->size()",
                                        "!dynamic_cast<rare *>((base *) new rare)->size() - 1"};
    for (size_t i = 0; i < SP_COUNT(uses); i++) {
        const struct sp_recipe * recipe = recipe_for(sp_format("use%zu", i), uses[i]);
        assert_true(runs(recipe, false));
        assert_false(sp_omitted_was_needed(recipe));
        assert_false(runs(recipe, true));
        assert_true(sp_omitted_was_needed(recipe));
        assert_true(runs(recipe, true));
    }
}

static void a_variable_is_never_left_out(void ** state) {
    (void) state;
    assert_true(runs(recipe_for("variable", "table[0]"), true));
}

int main(void) {
    setenv("SHAPEPROOF_CACHE", sp_format("%s/cache", getenv("TEST_TMPDIR")), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_that_enters_an_omitted_file_has_it_built),
                                       cmocka_unit_test(a_variable_is_never_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
