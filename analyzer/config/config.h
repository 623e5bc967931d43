// What to check: the contents of a .shapeproof.yaml, or of a profile. docs/configuration.md has the format.
#pragma once

#include "analyzer/instrument/assumption.h"
#include "analyzer/instrument/cut.h"

#define SP_CONFIG_FILE ".shapeproof.yaml"

enum { SP_CONFIG_VERSION = 1, SP_MAX_CONFIG_BYTES = 1 << 20, SP_MAX_CONFIG_DEPTH = 8 };

struct sp_binding {
    const char * name;
    const char * text;   // as runtime/settings/domain.h reads it
    const char * origin; // "FILE:LINE: " for messages, or empty
};

struct sp_bindings SP_LIST(struct sp_binding);
struct sp_settings SP_LIST(struct sp_bindings);

// Paths and patterns are absolute.
struct sp_config {
    struct sp_strings harness, rules;
    const char *build, *profile;
    const char * flags_from;
    struct sp_strings compile_flags, link_flags;
    struct sp_strings sources, exclude, group;
    struct sp_bindings ranges, defaults, full;
    struct sp_settings settings;
    struct sp_assumptions assumptions;
    struct sp_cuts cuts;
    struct sp_strings models;     // see models.h
    double timeout, timeout_each; // 0 if not given
    struct {
        bool is_one; // set beforehand, so that these keys are allowed
        const char *name, *marker;
        struct sp_strings model_parameters;
    } as_profile;
};

// Adds to `config`: lists of patterns, flags, assumptions, cuts and models grow, and all else is replaced.
// `name` is for messages, and relative paths start at `folder`.
bool sp_config_parse(const char * text, size_t size, const char * name, const char * folder, struct sp_config * config,
                     struct sp_error * error);
// With no `folder`, it is the file's own.
bool sp_config_read(const char * path, const char * folder, struct sp_config * config, struct sp_error * error);

// NULL if the name is not bound.
const char * sp_bindings_get(const struct sp_bindings * bindings, const char * name);
void sp_bindings_set(struct sp_bindings * bindings, const char * name, const char * text);
void sp_bindings_overlay(struct sp_bindings * bindings, const struct sp_bindings * more);
// False if one has a name that is not in `known`. `owner` introduces that list.
bool sp_bindings_check(const struct sp_bindings * bindings, const struct sp_strings * known, const char * owner,
                       struct sp_error * error);
// False unless the text is a positive number.
bool sp_parse_seconds(const char * text, double * seconds);
