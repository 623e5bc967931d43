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
static enum sp_standing standing_at(const struct sp_result * result, struct sp_place place, bool is_alone) {
    enum sp_standing standing = SP_CALL_UNREACHED;
    for (size_t i = 0; i < result->reached.count + result->findings.count; i++) {
        struct sp_call_site site =
            i < result->reached.count
                ? result->reached.items[i]
                : (struct sp_call_site) {result->findings.items[i - result->reached.count].place, SP_CALL_FAILED};
        if (site.place.line == place.line && (is_alone || site.place.column == place.column) &&
            site.standing > standing && sp_equal(site.place.file, place.file)) {
            standing = site.standing;
        }
    }
    return standing;
}

static void add_calls(const char * file, const struct sp_strings * constructors, struct sp_result * result) {
    struct sp_tokens tokens = tokens_in(file);
    size_t first = result->coverage.count;
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        struct sp_token token = tokens.items[i];
        if (sp_equal(tokens.items[i + 1].text, "(") && sp_starts_with(token.text, "ggml_") &&
            sp_strings_contain(constructors, token.text)) {
            SP_PUSH(&result->coverage,
                    (struct sp_call_site) {{file, sp_format("%s", token.text), token.line, token.column, 0},
                                           SP_CALL_UNREACHED});
        }
    }
    for (size_t i = first; i < result->coverage.count; i++) {
        struct sp_call_site * site = &result->coverage.items[i];
        bool is_alone = (i == first || site[-1].place.line != site->place.line) &&
                        (i + 1 == result->coverage.count || site[1].place.line != site->place.line);
        site->standing = standing_at(result, site->place, is_alone);
    }
    sp_tokens_free(&tokens);
}

bool sp_find_coverage(const struct sp_recipe * recipe, bool with_harness, struct sp_result * result,
                      struct sp_error * error) {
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
    for (size_t i = 0; i < result->reached.count; i++) {
        const char * file = result->reached.items[i].place.file;
        if (file && *file == '/') {
            sp_strings_add_once(&files, file);
        }
    }
    sp_strings_sort(&files);
    for (size_t i = 0; i < files.count; i++) {
        add_calls(files.items[i], &constructors, result);
    }
    result->has_coverage = true;
    return constructors.count || sp_fail(error, "cannot list ggml's functions: %s declares none", find_header(recipe));
}
