#include "profiles/llama_cpp/command_line.h"

#include "base/redact.h"
#include "base/words.h"

#include <stdint.h>
#include <string.h>

enum { MAX_COMMAND_BYTES = 1 << 16 };

// Each list of flags has a space at both ends.
static const struct flag {
    const char *spellings, *name;
    const char * value; // NULL if the next word gives it
} modelled[] = {
    {" -m --model ", "model", NULL},
    {" -hf -hfr --hf-repo -mu --model-url -dr --docker-repo ", "download", NULL},
    {" -c --ctx-size ", "n_ctx", NULL},
    {" -b --batch-size ", "n_batch", NULL},
    {" -ub --ubatch-size ", "n_ubatch", NULL},
    {" -np --parallel ", "n_seq_max", NULL},
    {" -fa --flash-attn ", "flash_attn", NULL},
    {" -ctk --cache-type-k ", "type_k", NULL},
    {" -ctv --cache-type-v ", "type_v", NULL},
    {" --pooling ", "pooling", NULL},
    {" -sm --split-mode ", "split", NULL},
    {" --cache-reuse ", "reuse", NULL},
    {" --lora --lora-scaled ", "adapter", NULL},
    {" -kvu --kv-unified ", "kv_unified", "true"},
    {" -no-kvu --no-kv-unified ", "kv_unified", "false"},
    {" --embedding --embeddings --rerank --reranking ", "embeddings", "true"},
    {" --rerank --reranking ", "pooling", "rank"},
    {" --swa-full ", "swa_full", "true"},
    {" -bs --backend-sampling ", "samplers", "true"},
    {" --context-shift ", "shifts", "true"},
    {" --no-context-shift ", "shifts", "false"},
};

// These decide where tensors lie, what is sampled or how requests are served, and no shape.
static const char harmless_with_value[] =
    " -t --threads -tb --threads-batch -C --cpu-mask -Cr --cpu-range --cpu-strict --prio --poll --prio-batch "
    "--threads-http"
    " -n --predict --n-predict --keep -ctxcp --ctx-checkpoints --swa-checkpoints -cms --checkpoint-min-step -cram "
    "--cache-ram"
    " -r --reverse-prompt --samplers -s --seed --sampler-seq --sampling-seq --temp --temperature --top-k --top-p "
    "--min-p"
    " --top-nsigma --top-n-sigma --xtc-probability --xtc-threshold --typical --typical-p --repeat-last-n "
    "--repeat-penalty"
    " --presence-penalty --frequency-penalty --dry-multiplier --dry-base --dry-allowed-length --dry-penalty-last-n"
    " --dry-sequence-breaker --dynatemp-range --dynatemp-exp --mirostat --mirostat-lr --mirostat-ent -l --logit-bias"
    " --grammar --grammar-file -j --json-schema -jf --json-schema-file --rope-scaling --rope-scale --rope-freq-base"
    " --rope-freq-scale --yarn-orig-ctx --yarn-ext-factor --yarn-attn-factor --yarn-beta-slow --yarn-beta-fast"
    " -dt --defrag-thold -lm --load-mode --numa -dev --device -ot --override-tensor -ncmoe --n-cpu-moe -ngl "
    "--gpu-layers"
    " --n-gpu-layers -ts --tensor-split -mg --main-gpu -fit --fit -fitt --fit-target -fitc --fit-ctx -a --alias --tags"
    " -hff --hf-file -hft --hf-token --embd-normalize --host --port --path --cors-origins --api-prefix --api-key"
    " --api-key-file --ssl-key-file --ssl-cert-file --chat-template --chat-template-file --chat-template-kwargs -to"
    " --timeout --slot-save-path --media-path --reasoning-format -rea --reasoning --reasoning-effort --reasoning-budget"
    " --reasoning-budget-message -sps --slot-prompt-similarity --sleep-idle-seconds --log-file --log-colors -lv"
    " --verbosity --log-verbosity ";
static const char harmless[] =
    " --perf --no-perf -e --escape --no-escape -sp --special --warmup --no-warmup --spm-infill --ignore-eos -kvo"
    " --kv-offload -nkvo --no-kv-offload --repack -nr --no-repack --no-host -cb --cont-batching -nocb "
    "--no-cont-batching"
    " --no-mmproj --mlock --mmap --no-mmap -dio --direct-io -ndio --no-direct-io -cmoe --cpu-moe --check-tensors"
    " --op-offload --no-op-offload --reuse-port --ui --webui --no-ui --no-webui --cache-prompt --no-cache-prompt"
    " --cache-idle-slots --no-cache-idle-slots --metrics --props --slots --no-slots --jinja --no-jinja"
    " --prefill-assistant --no-prefill-assistant --lora-init-without-apply --log-disable -v --verbose --log-verbose"
    " --offline --log-prefix --no-log-prefix --log-timestamps --no-log-timestamps ";

// llama.cpp takes an underscore in a long flag for a hyphen.
static const char * spelling_of(const char * word) {
    char * spelling = sp_format(" %s ", word);
    for (char * c = spelling; sp_starts_with(word, "--") && *c; c++) {
        *c = (char) (*c == '_' ? '-' : *c);
    }
    return strchr(word, ' ') || !*word ? "?" : spelling;
}

static bool read_flag(const struct sp_strings * words, size_t * at, struct sp_bindings * given,
                      struct sp_error * error) {
    const char *word = words->items[*at], *spelling = spelling_of(word);
    const char * next = *at + 1 < words->count ? words->items[*at + 1] : NULL;
    bool takes_value = strstr(harmless_with_value, spelling), is_known = takes_value || strstr(harmless, spelling);
    for (const struct flag * flag = modelled; flag < modelled + SP_COUNT(modelled); flag++) {
        if (strstr(flag->spellings, spelling)) {
            // Until August 2025, -fa stood alone.
            const char * value =
                sp_equal(flag->name, "flash_attn") && (!next || (*next == '-' && !sp_equal(next, "-1"))) ? "on"
                                                                                                         : flag->value;
            sp_bindings_set(given, flag->name, value ? value : next);
            takes_value |= !value;
            is_known = true;
        }
    }
    *at += takes_value;
    if (!is_known) {
        const char * shown = sp_word_redact(*at ? words->items[*at - 1] : "", word);
        return *word == '-'
                   ? sp_fail(error,
                             "--args: %s is not modelled, and may change the graphs; leave it out to check the rest",
                             shown)
                   : sp_fail(error, "--args: '%s' is no flag (word %zu)", sp_word_redact("", word), *at + 1);
    }
    return !takes_value || next || sp_fail(error, "--args: %s needs a value", word);
}

static const char * text_of(const struct sp_bindings * given, const char * name, const char * otherwise) {
    const char * text = sp_bindings_get(given, name);
    return text ? text : otherwise;
}

static long number_of(const struct sp_bindings * given, const char * name, long otherwise, long least,
                      struct sp_error * error) {
    const char * text = sp_bindings_get(given, name);
    char * end = NULL;
    long number = text ? strtol(text, &end, 10) : otherwise;
    if (text && (end == text || *end || number < least || number > INT32_MAX)) {
        sp_fail(error, "--args: '%s' is no value for %s", sp_word_redact("--pooling", text), name);
    }
    return number;
}

static const char * label_of(const struct sp_bindings * given, const char * name, const char * otherwise,
                             struct sp_error * error) {
    const char * text = text_of(given, name, otherwise);
    if (!*text || strpbrk(text, ",. ")) {
        sp_fail(error, "--args: '%s' is no value for %s", sp_word_redact("--pooling", text), name);
    }
    return !sp_equal(name, "flash_attn")                                    ? text
           : sp_strings_contain(SP_STRINGS("1", "true", "enabled"), text)   ? "on"
           : sp_strings_contain(SP_STRINGS("0", "false", "disabled"), text) ? "off"
           : sp_equal(text, "-1")                                           ? "auto"
                                                                            : text;
}

// As llama-server does before it creates its context.
static void resolve(const struct sp_bindings * given, struct sp_bindings * resolved, struct sp_error * error) {
    static const char * const labels[][2] = {{"kv_unified", "false"}, {"embeddings", "false"}, {"pooling", "model"},
                                             {"flash_attn", "auto"},  {"type_k", "f16"},       {"type_v", "f16"},
                                             {"swa_full", "false"}};
    long n_ctx = number_of(given, "n_ctx", 0, 0, error), n_batch = number_of(given, "n_batch", 2048, 1, error),
         n_ubatch = number_of(given, "n_ubatch", 512, 1, error),
         n_seq_max = number_of(given, "n_seq_max", -1, -1, error);
    if (n_ctx) {
        sp_bindings_set(resolved, "n_ctx", sp_format("%ld", n_ctx));
    }
    bool embeds = sp_bindings_get(given, "embeddings"),
         pools = !sp_strings_contain(SP_STRINGS("model", "none"), text_of(given, "pooling", "model"));
    n_batch = embeds && n_batch > n_ubatch ? n_ubatch : n_batch;
    long n_slots = n_seq_max < 0 ? 4 : n_seq_max ? n_seq_max : 1;
    sp_bindings_set(resolved, "n_batch", sp_format("%ld", n_batch));
    sp_bindings_set(resolved, "n_ubatch", sp_format("%ld", n_ubatch));
    sp_bindings_set(resolved, "n_seq_max", sp_format("%ld", n_slots));
    sp_bindings_set(resolved, "n_outputs_max",
                    sp_format("%ld", embeds || pools || n_batch < n_slots ? n_batch : n_slots));
    for (size_t i = 0; i < SP_COUNT(labels); i++) {
        sp_bindings_set(resolved, labels[i][0], label_of(given, labels[i][0], labels[i][1], error));
    }
    if (n_seq_max < 0) {
        sp_bindings_set(resolved, "kv_unified", "true");
    }
    sp_bindings_set(resolved, "lora", sp_bindings_get(given, "adapter") ? "layers" : "none");
}

// `pairs` has a name, then its range.
static void add_setting(struct sp_invocation * invocation, const struct sp_strings * pairs) {
    struct sp_bindings setting = {0};
    for (size_t i = 0; i < pairs->count; i += 2) {
        sp_bindings_set(&setting, pairs->items[i], pairs->items[i + 1]);
    }
    SP_PUSH(&invocation->settings, setting);
}

// An n_ctx that is left open is any that the server may fit to memory; a decode then gets a large one.
static void add_settings(const struct sp_bindings * given, struct sp_invocation * invocation, struct sp_error * error) {
    const char * n_ctx = invocation->model ? "near 0" : "near 131072";
    add_setting(invocation, SP_STRINGS("stage", "create"));
    add_setting(invocation, SP_STRINGS("stage", "decode", "history", "fresh", "n_ctx", n_ctx));
    add_setting(invocation, SP_STRINGS("stage", "decode", "history", "resumed", "n_ctx", n_ctx));
    add_setting(invocation, SP_STRINGS("stage", "encode", "n_ctx", n_ctx));
    if (sp_bindings_get(given, "samplers")) {
        add_setting(invocation,
                    SP_STRINGS("stage", "decode", "samplers", "true", "n_ctx", "near 4096", "n_tokens", "1..4"));
    }
    if (sp_equal(text_of(given, "shifts", "false"), "true") || number_of(given, "reuse", 0, 0, error)) {
        add_setting(invocation, SP_STRINGS("stage", "shift", "n_ctx", n_ctx));
    }
}

bool sp_llama_read_command(const char * text, struct sp_invocation * invocation, struct sp_error * error) {
    struct sp_strings words = {0};
    if (strlen(text) > MAX_COMMAND_BYTES) {
        return sp_fail(error, "--args is longer than %d bytes", MAX_COMMAND_BYTES);
    }
    if (!sp_words_split(text, &words)) {
        return sp_fail(error, "--args: a quote is not closed");
    }
    struct sp_bindings given = {0};
    size_t at = words.count && sp_strings_match(SP_STRINGS("*llama-server", "*llama-server.exe"), words.items[0]);
    for (; at < words.count; at++) {
        if (!read_flag(&words, &at, &given, error)) {
            return false;
        }
    }
    invocation->model = invocation->model ? invocation->model : sp_bindings_get(&given, "model");
    if (invocation->model ? strstr(invocation->model, "://") != NULL : sp_bindings_get(&given, "download") != NULL) {
        return sp_fail(
            error, "--args names a model to download, and shapeproof downloads nothing: give its file with --model");
    }
    if (sp_equal(text_of(&given, "split", ""), "tensor")) {
        return sp_fail(error, "--args: --split-mode tensor is not modelled, and changes the graphs");
    }
    resolve(&given, &invocation->resolved, error);
    add_settings(&given, invocation, error);
    return !error->message;
}
