#include "analyzer/plan/settings.h"

#include "analyzer/result/points.h"
#include "analyzer/result/result.h"
#include "runtime/settings/domain.h"

#include <inttypes.h>
#include <string.h>

static const char near[] = "near ";

static bool is_same_setting(const struct sp_bindings * a, const struct sp_bindings * b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        const char * other = sp_bindings_get(b, a->items[i].name);
        same = other && sp_equal(other, a->items[i].text);
    }
    return same;
}

// "near V" stays one value under a range that overrides it. What does not parse is left for the run to refuse.
static const char * range_for(const char * own, const char * in_force) {
    if (!own || !sp_starts_with(own, near)) {
        return in_force;
    }
    struct sp_domain wanted, allowed;
    char problem[SP_DOMAIN_PROBLEM_SIZE];
    if (own == in_force || !sp_domain_parse(own + strlen(near), NULL, &wanted, problem)) {
        return own + strlen(near);
    }
    return sp_domain_parse(in_force, NULL, &allowed, problem)
               ? sp_format("%" PRId64, sp_domain_nearest(&allowed, wanted.spans[0].lo))
               : in_force;
}

static bool is_left_out(const struct sp_overrides * overrides, struct sp_binding binding) {
    return sp_strings_contain(&overrides->unused, binding.name) ||
           (sp_strings_contain(SP_STRINGS(SP_SUBJECT, SP_PROJECTOR), binding.name) && sp_equal(binding.text, "all"));
}

static struct sp_bindings resolve(const struct sp_config * config, const struct sp_overrides * overrides,
                                  const struct sp_bindings * setting) {
    struct sp_bindings all = {0}, resolved = {0};
    sp_bindings_overlay(&all, &config->ranges);
    sp_bindings_overlay(&all, setting);
    sp_bindings_overlay(&all, &overrides->ranges);
    for (size_t i = 0; i < all.count; i++) {
        struct sp_binding binding = all.items[i];
        if (!is_left_out(overrides, binding)) {
            binding.text = range_for(sp_bindings_get(setting, binding.name), binding.text);
            SP_PUSH(&resolved, binding);
        }
    }
    return resolved;
}

bool sp_settings_resolve(const struct sp_config * config, const struct sp_overrides * overrides,
                         const struct sp_strings * known, struct sp_settings * settings, struct sp_error * error) {
    bool has_list = config->settings.count && !overrides->full;
    for (size_t i = 0; i < (has_list ? config->settings.count : 1); i++) {
        struct sp_bindings setting = resolve(config, overrides,
                                             has_list          ? &config->settings.items[i]
                                             : overrides->full ? &config->full
                                                               : &(struct sp_bindings) {0});
        bool is_new = true;
        for (size_t j = 0; j < settings->count; j++) {
            is_new &= !is_same_setting(&settings->items[j], &setting);
        }
        if (known->count && !sp_bindings_check(&setting, known, "the profile has", error)) {
            return false;
        }
        if (is_new) {
            SP_PUSH(settings, setting);
        }
    }
    return true;
}
