// llama-server's command lines, read and written.
#include "base/words.h"
#include "profiles/llama_cpp/command_line.h"
#include "tests/testing.h"

#include <string.h>

static struct sp_invocation read_well(const char * text) {
    struct sp_invocation invocation = {0};
    struct sp_error error = {0};
    sp_llama_read_command(text, &invocation, &error);
    assert_string_equal(error.message ? error.message : "", "");
    return invocation;
}

static const char * resolved(const char * text) {
    struct sp_invocation invocation = read_well(text);
    char * all = NULL;
    for (size_t i = 0; i < invocation.resolved.count; i++) {
        sp_append(&all, "%s=%s ", invocation.resolved.items[i].name, invocation.resolved.items[i].text);
    }
    return all;
}

static void resolves_as_the_server_does(void ** state) {
    (void) state;
    assert_string_equal(resolved(""),
                        "n_batch=2048 n_ubatch=512 n_seq_max=4 n_outputs_max=4 kv_unified=true embeddings=false "
                        "pooling=model flash_attn=auto type_k=f16 type_v=f16 swa_full=false lora=none ");
    assert_string_equal(
        resolved("-ub 512 -np 5 --embeddings --pooling mean -c 900 -ctk q8_0 -fa 1 --lora a.gguf"),
        "n_ctx=900 n_batch=512 n_ubatch=512 n_seq_max=5 n_outputs_max=512 kv_unified=false embeddings=true "
        "pooling=mean flash_attn=on type_k=q8_0 type_v=f16 swa_full=false lora=layers ");
    assert_non_null(strstr(resolved("--reranking"), "embeddings=true pooling=rank"));
    assert_non_null(
        strstr(resolved("-fa -np 2"),
               "n_seq_max=2 n_outputs_max=2 kv_unified=false embeddings=false pooling=model flash_attn=on"));
    assert_int_equal(read_well("--context-shift -bs").settings.count,
                     read_well("--context-shift --no-context-shift").settings.count + 2);
}

static void reads_a_command_as_people_paste_it(void ** state) {
    (void) state;
    const char * plain = resolved("-c 8192 -np 2");
    assert_string_equal(
        resolved("./build/bin/llama-server \\\n  --ctx_size \"8192\" \\\r\n\t-np 3 --parallel '2' --port 80 --jinja\n"),
        plain);
    assert_string_equal(resolved("-c 8192 --alias '-ub 7' -np 2 --chat-template-kwargs '{\"a\": \"$(b)\"}'"), plain);
    assert_string_equal(read_well("-m my\\ $HOME/\"it's\".gguf").model, "my $HOME/it's.gguf");
}

static void refuses_what_it_cannot_answer_for(void ** state) {
    (void) state;
    static const char * const cases[][2] = {{"-md draft.gguf", "-md is not modelled"},
                                            {"--override-kv a=int:1", "not modelled"},
                                            {"-sm tensor", "not modelled"},
                                            {"-ub", "-ub needs a value"},
                                            {"-ub 5x", "'5x' is no value for n_ubatch"},
                                            {"-b 0", "no value for n_batch"},
                                            {"-c 99999999999", "no value for n_ctx"},
                                            {"-ctk f16,q8_0", "no value for type_k"},
                                            {"-m 'a", "quote"},
                                            {"-np 2 3", "'3' is no flag"},
                                            {"'-t --threads' 2", "not modelled"},
                                            {"-hf a/b", "give its file with --model"}};
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        struct sp_error error = {0};
        assert_false(sp_llama_read_command(cases[i][0], &(struct sp_invocation) {0}, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

static void reads_back_what_it_writes(void ** state) {
    (void) state;
    static const char * const texts[] = {"-c 4096", "-c 512 -np 5 --embeddings --pooling none",
                                         "-c 256 -np 3 -kvu -fa off -ctv q4_0 --swa-full --lora a -b 7"};
    static const char path[] = "it's $(here); a.gguf";
    for (size_t i = 0; i < SP_COUNT(texts); i++) {
        struct sp_bindings point = read_well(texts[i]).resolved;
        const char * command = sp_llama_write_command(&point, (struct sp_model_source) {path, NULL});
        assert_string_equal(resolved(command), resolved(texts[i]));
        assert_string_equal(read_well(command).model, path);
    }
    assert_string_equal(sp_word_quoted(path), "'it'\\''s $(here); a.gguf'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolves_as_the_server_does), cmocka_unit_test(reads_a_command_as_people_paste_it),
        cmocka_unit_test(refuses_what_it_cannot_answer_for), cmocka_unit_test(reads_back_what_it_writes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
