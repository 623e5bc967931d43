// Which architectures a change to a tree like llama.cpp's is taken to be about.
#include "base/file.h"
#include "profiles/llama_cpp/architectures.h"
#include "profiles/mtmd/projectors.h"
#include "tests/testing.h"

#include <string.h>

static const char * const tree[][2] = {
    {"llama-arch.cpp",
     "    { LLM_ARCH_ONE,   \"one\" },\n    { LLM_ARCH_ONE_B, \"one-b\" },\n    { LLM_ARCH_TWO, \"two\" },\n"
     "    { LLM_ARCH_HEIR, \"heir\" },\n    { LLM_ARCH_OLD, \"old\" },\n"},
    {"llama-model.cpp", "case LLM_ARCH_ONE:\ncase LLM_ARCH_ONE_B:\n    return new llama_model_one(params);\n"
                        "case LLM_ARCH_TWO:\n    return new llama_model_one_more(params);\n"
                        "case LLM_ARCH_HEIR:\n    return new llama_model_heir(params);\n"
                        "case LLM_ARCH_OLD:\n    {\n        llm = std::make_unique<llm_build_old<true>>(*this);\n"},
    {"models/models.h", "struct llm_build_shared : public llm_graph_context {\n};\nstruct llama_model_one : public "
                        "llama_model_base {\n};\n"
                        "struct llama_model_one_more : public llama_model_base {\n    // unlike llama_model_one\n    "
                        "struct graph : public llm_build_shared {};\n};\n"
                        "struct llama_model_heir : public llama_model_one_more {\n};\n"},
    {"models/one.cpp", "void llama_model_one::load() {\n}\n"},
    {"models/two.cpp", "llama_model_one_more::graph::graph() : llm_build_shared(params) {\n}\n"},
    {"models/shared.cpp", "ggml_tensor * llm_build_shared::layer() {\n}\n"},
    {"models/old.cpp", "template <bool iswa>\nllm_build_old<iswa>::llm_build_old() {\n}\n"},
    {"models/helpers.cpp", "int round_up(int n) {\n}\n"},
    {"../tools/mtmd/clip-impl.h",
     "{ PROJECTOR_TYPE_A, \"a\" },\n{ PROJECTOR_TYPE_B, \"b\"},\n{ PROJECTOR_TYPE_C, \"c\" },\n"},
    {"../tools/mtmd/clip.cpp", "case PROJECTOR_TYPE_A:\n    builder = std::make_unique<clip_graph_base>(ctx);\n"
                               "case PROJECTOR_TYPE_B:\n    builder = std::make_unique<clip_graph_heir>(ctx);\n"
                               "case PROJECTOR_TYPE_C:\n    builder = std::make_unique<clip_graph_other>(ctx);\n"},
    {"../tools/mtmd/models/models.h",
     "struct clip_graph_base : clip_graph {\nstruct clip_graph_heir : clip_graph_base {\n"},
    {"../tools/mtmd/models/base.cpp", "ggml_cgraph * clip_graph_base::build() {\n}\n"},
};

static const char * root;

static int write_tree(void ** state) {
    (void) state;
    struct sp_error error = {0};
    root = getenv("TEST_TMPDIR");
    sp_directory_make(sp_format("%s/src/models", root), &error);
    sp_directory_make(sp_format("%s/tools/mtmd/models", root), &error);
    for (size_t i = 0; i < SP_COUNT(tree); i++) {
        sp_file_write(sp_format("%s/src/%s", root, tree[i][0]), tree[i][1], strlen(tree[i][1]), &error);
    }
    return error.message != NULL;
}

static const char * architectures_of(const char * file) {
    struct sp_strings names = {0};
    return sp_llama_architectures_of(root, sp_format("%s/src/%s", root, file), &names) ? sp_strings_join(&names, " ")
                                                                                       : "any";
}

static void a_model_file_means_its_own_and_those_that_build_on_it(void ** state) {
    (void) state;
    assert_string_equal(architectures_of("models/one.cpp"), "one one-b");
    assert_string_equal(architectures_of("models/two.cpp"), "two heir");
    assert_string_equal(architectures_of("models/shared.cpp"), "two heir");
    assert_string_equal(architectures_of("models/old.cpp"), "old");
}

static void any_other_file_may_matter_to_all(void ** state) {
    (void) state;
    assert_string_equal(architectures_of("models/helpers.cpp"), "any");
    assert_string_equal(architectures_of("models/models.h"), "any");
    assert_string_equal(architectures_of("llama-model.cpp"), "any");
}

static void a_patch_names_them_by_constant_or_by_class(void ** state) {
    (void) state;
    struct sp_strings names =
        sp_llama_architectures_named(root, "@@ -1 +1 @@ struct llama_model_heir :\n+ if (arch == LLM_ARCH_ONE_B) {\n");
    assert_string_equal(sp_strings_join(&names, " "), "one-b heir");
}

static void a_projector_is_known_by_its_file_or_its_constant(void ** state) {
    (void) state;
    struct sp_strings names = {0}, named = sp_mtmd_projectors_named(root, "+    case PROJECTOR_TYPE_C:");
    assert_false(sp_mtmd_projectors_of(root, sp_format("%s/tools/mtmd/clip.cpp", root), &names));
    assert_true(sp_mtmd_projectors_of(root, sp_format("%s/tools/mtmd/models/base.cpp", root), &names));
    assert_string_equal(sp_strings_join(&names, " "), "a b");
    assert_string_equal(sp_strings_join(&named, " "), "c");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_file_means_its_own_and_those_that_build_on_it),
                                       cmocka_unit_test(any_other_file_may_matter_to_all),
                                       cmocka_unit_test(a_projector_is_known_by_its_file_or_its_constant),
                                       cmocka_unit_test(a_patch_names_them_by_constant_or_by_class)};
    return cmocka_run_group_tests(tests, write_tree, NULL);
}
