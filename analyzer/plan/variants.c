#include "analyzer/plan/variants.h"

#include "analyzer/plan/recipe.h"
#include "base/file.h"
#include "base/redact.h"

#include <stdlib.h>
#include <string.h>

static size_t count_missing(const struct sp_strings * wanted, const struct sp_strings * in) {
    size_t count = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        count += !sp_strings_contain(in, wanted->items[i]);
    }
    return count;
}

static size_t distance(const struct sp_unit * a, const struct sp_unit * b) {
    return count_missing(&a->flags, &b->flags) + count_missing(&b->flags, &a->flags) + (a->is_cpp != b->is_cpp) +
           !sp_equal(a->unity, b->unity);
}

// `lead` may be NULL, for the first way of compiling each file.
static struct sp_units units_like(const struct sp_units * all, const struct sp_unit * lead) {
    struct sp_units units = {0};
    for (const struct sp_unit * unit = all->items; unit < all->items + all->count; unit++) {
        struct sp_unit * last = units.count ? &units.items[units.count - 1] : NULL;
        if (!last || !sp_equal(last->file, unit->file)) {
            SP_PUSH(&units, *unit);
        } else if (lead && (unit == lead || distance(unit, lead) < distance(last, lead))) {
            *last = *unit;
        }
    }
    return units;
}

static bool is_same(const struct sp_unit * a, const struct sp_unit * b) {
    return a->flags.items == b->flags.items && a->is_cpp == b->is_cpp && a->unity == b->unity;
}

// ggml's CPU backend is built for each kind of processor, and no kernel is ever run.
static bool counts(const struct sp_config * config, const struct sp_unit * unit) {
    return sp_strings_contain(&config->harness, unit->file) ||
           (sp_recipe_uses(config, unit) && !(unit->origin == SP_ORIGIN_GGML && strstr(unit->file, "/ggml-cpu/")));
}

// The index of the first file that counts and that they compile differently, else their number.
static size_t first_difference(const struct sp_config * config, const struct sp_units * a, const struct sp_units * b) {
    size_t at = 0;
    while (at < a->count && (is_same(&a->items[at], &b->items[at]) || !counts(config, &a->items[at]))) {
        at++;
    }
    return at;
}

static const char * flags_only_in(const struct sp_unit * a, const struct sp_unit * b) {
    struct sp_strings flags = {0};
    for (size_t i = 0; i < a->flags.count; i++) {
        const char * flag = a->flags.items[i];
        if (!sp_strings_contain(&b->flags, flag)) {
            SP_PUSH(&flags, sp_flag_redact(flag));
        }
    }
    return sp_strings_join(&flags, " ");
}

static const char * name_of(const struct sp_unit * unit, const struct sp_unit * other, const char * root) {
    const char *file = sp_path_shorten(unit->file, root), *own = flags_only_in(unit, other),
               *lacking = flags_only_in(other, unit);
    return *own          ? sp_format("%s compiled with %s", file, own)
           : *lacking    ? sp_format("%s compiled without %s", file, lacking)
           : unit->unity ? sp_format("%s compiled in %s", file, sp_path_shorten(unit->unity, root))
                         : sp_format("%s compiled as %s", file, unit->is_cpp ? "C++" : "C");
}

bool sp_variants_find(const struct sp_database * database, const struct sp_config * config, const char * root,
                      struct sp_variants * variants, struct sp_error * error) {
    const struct sp_units * all = &database->units;
    for (size_t i = 0; i < all->count; i++) {
        const struct sp_unit * lead = &all->items[i];
        bool has_others =
            (i && sp_equal(lead[-1].file, lead->file)) || (i + 1 < all->count && sp_equal(lead[1].file, lead->file));
        bool is_new = has_others && counts(config, lead);
        for (size_t j = 0; is_new && variants->count && j < variants->count * variants->items->units.count; j++) {
            const struct sp_unit * chosen = &variants->items[j % variants->count].units.items[j / variants->count];
            is_new = chosen->file != lead->file || !is_same(chosen, lead);
        }
        if (is_new && variants->count == SP_MAX_VARIANTS) {
            return sp_fail(
                error, "%s compiles its files, such as %s, in more than %d ways; narrow it with `sources` or `exclude`",
                database->path, lead->file, SP_MAX_VARIANTS);
        }
        if (is_new) {
            SP_PUSH(variants, (struct sp_variant) {units_like(all, lead), NULL});
        }
    }
    if (!variants->count) {
        SP_PUSH(variants, (struct sp_variant) {units_like(all, NULL), NULL});
    }
    for (size_t i = 0; variants->count > 1 && i < variants->count; i++) {
        const struct sp_units *own = &variants->items[i].units, *other = &variants->items[!i].units;
        size_t at = first_difference(config, own, other) % own->count;
        variants->items[i].name = name_of(&own->items[at], &other->items[at], root);
    }
    return true;
}
