#include "analyzer/config/config.h"

const char * sp_bindings_get(const struct sp_bindings * bindings, const char * name) {
    for (size_t i = 0; i < bindings->count; i++) {
        if (sp_equal(bindings->items[i].name, name)) {
            return bindings->items[i].text;
        }
    }
    return NULL;
}

void sp_bindings_set(struct sp_bindings * bindings, const char * name, const char * text) {
    for (size_t i = 0; i < bindings->count; i++) {
        if (sp_equal(bindings->items[i].name, name)) {
            bindings->items[i].text = text;
            return;
        }
    }
    SP_PUSH(bindings, (struct sp_binding) {name, text});
}

void sp_bindings_overlay(struct sp_bindings * bindings, const struct sp_bindings * more) {
    for (size_t i = 0; i < more->count; i++) {
        sp_bindings_set(bindings, more->items[i].name, more->items[i].text);
    }
}
