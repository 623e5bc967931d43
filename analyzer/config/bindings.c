#include "analyzer/config/config.h"

const char * sp_bindings_get(const struct sp_bindings * bindings, const char * name) {
    for (size_t i = 0; i < bindings->count; i++) {
        if (sp_equal(bindings->items[i].name, name)) {
            return bindings->items[i].text;
        }
    }
    return NULL;
}

static void bind(struct sp_bindings * bindings, struct sp_binding binding) {
    for (size_t i = 0; i < bindings->count; i++) {
        if (sp_equal(bindings->items[i].name, binding.name)) {
            bindings->items[i] = binding;
            return;
        }
    }
    SP_PUSH(bindings, binding);
}

void sp_bindings_set(struct sp_bindings * bindings, const char * name, const char * text) {
    bind(bindings, (struct sp_binding) {name, text, ""});
}

void sp_bindings_overlay(struct sp_bindings * bindings, const struct sp_bindings * more) {
    for (size_t i = 0; i < more->count; i++) {
        bind(bindings, more->items[i]);
    }
}

bool sp_bindings_check(const struct sp_bindings * bindings, const struct sp_strings * known, const char * owner,
                       struct sp_error * error) {
    for (size_t i = 0; i < bindings->count; i++) {
        struct sp_binding binding = bindings->items[i];
        if (!sp_strings_contain(known, binding.name)) {
            return sp_fail(error, "%sunknown parameter '%s': %s %s%s", binding.origin, binding.name, owner,
                           known->count ? sp_strings_join(known, ", ") : "none",
                           sp_strings_suggest(known, binding.name));
        }
    }
    return true;
}
