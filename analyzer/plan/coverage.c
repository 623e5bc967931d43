#include "analyzer/plan/coverage.h"

#include "analyzer/source/bitcode.h"
#include "analyzer/source/tokens.h"
#include "base/file.h"

#include <string.h>

static struct sp_tokens tokens_in(const char * path) {
    const char * text = sp_file_read(path, NULL);
    return text ? sp_tokens_of(text, strlen(text)) : (struct sp_tokens) {0};
}

static bool reads(const struct sp_tokens * tokens, size_t at, const struct sp_strings * words) {
    bool same = at + words->count <= tokens->count;
    for (size_t i = 0; same && i < words->count; i++) {
        same = !words->items[i] || sp_equal(tokens->items[at + i].text, words->items[i]);
    }
    return same;
}

static const char * find_header(const struct sp_recipe * recipe) {
    for (size_t i = 0; i < recipe->ggml_flags.count; i++) {
        const char * folder = sp_flag_header_folder(recipe->ggml_flags.items[i]);
        if (folder && sp_file_exists(sp_format("%s/ggml.h", folder))) {
            return sp_format("%s/ggml.h", folder);
        }
    }
    return sp_format("%s/include/ggml.h", sp_toolchain());
}

static struct sp_strings constructors_in(const char * header) {
    struct sp_tokens tokens = tokens_in(header);
    struct sp_strings names = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        if (reads(&tokens, i, SP_STRINGS("ggml_tensor", "*", NULL, "(", "struct", "ggml_context")) &&
            !sp_equal(tokens.items[i + 2].text, "ggml_get_tensor")) {
            sp_strings_add_once(&names, tokens.items[i + 2].text);
        }
    }
    sp_tokens_free(&tokens);
    return names;
}

// A call in a macro's argument has the macro's column, so a line with one call decides by itself.
static enum sp_standing standing_at(const struct sp_evidence * evidence, struct sp_place place, bool is_alone) {
    enum sp_standing standing = SP_CALL_UNREACHED;
    for (size_t i = 0; i < evidence->scope.calls.reached.count + evidence->findings.count; i++) {
        struct sp_call_site site =
            i < evidence->scope.calls.reached.count
                ? evidence->scope.calls.reached.items[i]
                : (struct sp_call_site) {evidence->findings.items[i - evidence->scope.calls.reached.count].place,
                                         SP_CALL_FAILED};
        if (site.place.line == place.line && (is_alone || site.place.column == place.column) &&
            site.standing > standing && sp_equal(site.place.file, place.file)) {
            standing = site.standing;
        }
    }
    return standing;
}

static void add_calls(const char * file, const struct sp_strings * constructors, const struct sp_evidence * evidence,
                      struct sp_call_sites * all) {
    struct sp_tokens tokens = tokens_in(file);
    size_t first = all->count;
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        struct sp_token token = tokens.items[i];
        if (sp_equal(tokens.items[i + 1].text, "(") && sp_starts_with(token.text, "ggml_") &&
            sp_strings_contain(constructors, token.text)) {
            SP_PUSH(all, (struct sp_call_site) {{file, sp_format("%s", token.text), token.line, token.column, 0},
                                                SP_CALL_UNREACHED});
        }
    }
    for (size_t i = first; i < all->count; i++) {
        struct sp_call_site * site = &all->items[i];
        bool is_alone = (i == first || site[-1].place.line != site->place.line) &&
                        (i + 1 == all->count || site[1].place.line != site->place.line);
        site->standing = standing_at(evidence, site->place, is_alone);
    }
    sp_tokens_free(&tokens);
}

struct sp_call_sites sp_find_coverage(const struct sp_recipe * recipe, bool with_harness,
                                      const struct sp_evidence * evidence, struct sp_error * error) {
    struct sp_strings constructors = constructors_in(find_header(recipe)), files = {0};
    for (size_t i = 0; i < recipe->project.count; i++) {
        if (recipe->project.items[i].origin != SP_ORIGIN_GGML) {
            sp_strings_add_once(&files, recipe->project.items[i].file);
        }
    }
    for (size_t i = 0; with_harness && i < recipe->harness.count; i++) {
        sp_strings_add_once(&files, recipe->harness.items[i].file);
    }
    // Headers that build graphs are known only once a trace has been there.
    for (size_t i = 0; i < evidence->scope.calls.reached.count; i++) {
        const char * file = evidence->scope.calls.reached.items[i].place.file;
        if (file && *file == '/') {
            sp_strings_add_once(&files, file);
        }
    }
    sp_strings_sort(&files);
    struct sp_call_sites all = {0};
    for (size_t i = 0; i < files.count; i++) {
        add_calls(files.items[i], &constructors, evidence, &all);
    }
    if (!constructors.count) {
        sp_fail(error, "cannot list ggml's functions: %s declares none", find_header(recipe));
    }
    return all;
}
