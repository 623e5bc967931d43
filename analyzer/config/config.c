#include "analyzer/config/config.h"

#include "analyzer/config/assumptions.h"
#include "analyzer/config/models.h"
#include "analyzer/source/unit.h"
#include "base/file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SETTINGS = 1024 };

struct reader {
    struct sp_document document;
    const char * folder;
    struct sp_config * config;
};

bool sp_parse_seconds(const char * text, double * seconds) {
    char * end = NULL;
    *seconds = strtod(text, &end);
    return (!*end || sp_equal(end, "s")) && *seconds > 0 && isfinite(*seconds);
}

static const char * read_range(struct reader * reader, yaml_node_t * node) {
    struct sp_strings parts = sp_document_texts(&reader->document, node);
    if (!parts.count) {
        sp_document_fail(&reader->document, node, "expected a value, LO..HI, or a list");
    }
    // [1, 8192] is how many tools write a range; read as two values, it would prove far less than was meant.
    bool is_pair = parts.count == 2 && strspn(parts.items[0], "-0123456789") == strlen(parts.items[0]) &&
                   strspn(parts.items[1], "-0123456789") == strlen(parts.items[1]);
    if (is_pair) {
        sp_document_fail(&reader->document, node, "write %s..%s for a range, or \"%s, %s\" for two values",
                         parts.items[0], parts.items[1], parts.items[0], parts.items[1]);
    }
    return sp_strings_join(&parts, ", ");
}

static struct sp_bindings read_bindings(struct reader * reader, const yaml_node_t * node) {
    struct sp_entries entries = sp_document_map(&reader->document, node, NULL);
    struct sp_bindings bindings = {0};
    for (size_t i = 0; i < entries.count; i++) {
        struct sp_entry entry = entries.items[i];
        SP_PUSH(&bindings, (struct sp_binding) {
                               entry.key, read_range(reader, entry.value),
                               sp_format("%s:%zu: ", reader->document.name, entry.key_node->start_mark.line + 1)});
    }
    return bindings;
}

static void read_paths(struct reader * reader, yaml_node_t * node, struct sp_strings * paths) {
    struct sp_strings texts = sp_document_texts(&reader->document, node);
    for (size_t i = 0; i < texts.count; i++) {
        SP_PUSH(paths, sp_path_resolve(reader->folder, texts.items[i]));
    }
}

// A folder stands for all that is in it.
static void read_patterns(struct reader * reader, yaml_node_t * node, struct sp_strings * patterns) {
    struct sp_strings texts = sp_document_texts(&reader->document, node);
    for (size_t i = 0; i < texts.count; i++) {
        const char * text = texts.items[i];
        const char * wild = text + strcspn(text, "*?[");
        while (*wild && wild > text && wild[-1] != '/') {
            wild--;
        }
        char * pattern = NULL;
        for (const char * c = sp_path_resolve(reader->folder, sp_format("%.*s", (int) (wild - text), text)); *c; c++) {
            sp_append(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
        }
        SP_PUSH(patterns, *wild
                              ? sp_format("%s/%s", pattern, wild)
                              : sp_format("%s%s", pattern, sp_is_c_source(text) || sp_is_cpp_source(text) ? "" : "/*"));
    }
}

static void read_list_entry(struct reader * reader, struct sp_entry entry) {
    struct sp_config * config = reader->config;
    struct sp_yaml_nodes items = sp_document_list(&reader->document, entry.value);
    bool is_settings = sp_equal(entry.key, "settings");
    config->settings.count = is_settings ? 0 : config->settings.count;
    if (items.count > MAX_SETTINGS) {
        sp_document_fail(&reader->document, entry.key_node, "more than %d entries", MAX_SETTINGS);
    }
    for (size_t i = 0; i < items.count && !reader->document.error->message; i++) {
        if (is_settings) {
            SP_PUSH(&config->settings, read_bindings(reader, items.items[i]));
        } else if (sp_equal(entry.key, "models")) {
            SP_PUSH(&config->models, sp_model_entry_read(&reader->document, items.items[i], reader->folder));
        } else if (sp_equal(entry.key, "cuts")) {
            sp_cut_read(&reader->document, items.items[i], &config->cuts);
        } else {
            sp_assumption_read(&reader->document, items.items[i], &config->assumptions);
        }
    }
}

static void read_flags(struct reader * reader, yaml_node_t * node) {
    struct sp_strings flags = sp_document_texts(&reader->document, node);
    if (node->type == YAML_SCALAR_NODE && flags.count && strchr(flags.items[0], ' ')) {
        sp_document_fail(&reader->document, node, "write the flags as a list, such as [-DA, -DB]");
    }
    sp_flags_sort(&flags, reader->folder, &reader->config->compile_flags, &reader->config->link_flags);
}

static void read_entry(struct reader * reader, struct sp_entry entry) {
    struct sp_config * config = reader->config;
    struct sp_document * document = &reader->document;
    const char * key = entry.key;
    if (sp_equal(key, "harness")) {
        config->harness.count = 0;
        read_paths(reader, entry.value, &config->harness);
    } else if (sp_equal(key, "rules")) {
        read_paths(reader, entry.value, &config->rules);
    } else if (sp_equal(key, "build") || sp_equal(key, "flags_from")) {
        *(sp_equal(key, "build") ? &config->build : &config->flags_from) =
            sp_path_resolve(reader->folder, sp_document_text(document, entry.value));
    } else if (sp_equal(key, "profile")) {
        config->profile = sp_path_resolve(reader->folder, sp_document_text(document, entry.value));
    } else if (sp_equal(key, "flags")) {
        read_flags(reader, entry.value);
    } else if (sp_strings_contain(SP_STRINGS("sources", "exclude", "group"), key)) {
        read_patterns(reader, entry.value,
                      sp_equal(key, "sources") ? &config->sources
                      : sp_equal(key, "group") ? &config->group
                                               : &config->exclude);
    } else if (sp_strings_contain(SP_STRINGS("ranges", "defaults", "full"), key)) {
        struct sp_bindings bindings = read_bindings(reader, entry.value);
        sp_bindings_overlay(sp_equal(key, "ranges") ? &config->ranges
                            : sp_equal(key, "full") ? &config->full
                                                    : &config->defaults,
                            &bindings);
    } else if (sp_strings_contain(SP_STRINGS("settings", "assume", "cuts", "models"), key)) {
        read_list_entry(reader, entry);
    } else if (sp_starts_with(key, "timeout") &&
               !sp_parse_seconds(sp_document_text(document, entry.value),
                                 sp_equal(key, "timeout") ? &config->timeout : &config->timeout_each)) {
        sp_document_fail(document, entry.value, "the timeout is a positive number of seconds");
    }
}

static void read_profile_entry(struct reader * reader, struct sp_entry entry) {
    if (sp_equal(entry.key, "name") || sp_equal(entry.key, "marker")) {
        *(sp_equal(entry.key, "name") ? &reader->config->as_profile.name : &reader->config->as_profile.marker) =
            sp_document_text(&reader->document, entry.value);
    } else if (sp_equal(entry.key, "model_parameters")) {
        reader->config->as_profile.model_parameters = sp_document_texts(&reader->document, entry.value);
    }
}

// First, since a later version may have keys that this one does not know.
static bool check_version(struct sp_document * document, const yaml_node_t * root) {
    struct sp_entries entries = sp_document_map(document, root, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        if (sp_equal(entries.items[i].key, "version")) {
            const char * version = sp_document_text(document, entries.items[i].value);
            return sp_equal(version, sp_format("%d", SP_CONFIG_VERSION)) ||
                   sp_document_fail(document, entries.items[i].value,
                                    "version %.20s is not known; this shapeproof reads version %d", version,
                                    SP_CONFIG_VERSION);
        }
    }
    return sp_document_fail(document, root, "add the line 'version: %d'", SP_CONFIG_VERSION);
}

bool sp_config_parse(const char * text, size_t size, const char * name, const char * folder, struct sp_config * config,
                     struct sp_error * error) {
    struct reader reader = {{.name = name, .error = error}, folder, config};
    const yaml_node_t * root = sp_document_load(&reader.document, text, size, SP_MAX_CONFIG_DEPTH);
    if (!root || !check_version(&reader.document, root)) {
        return false;
    }
    struct sp_strings keys = {0};
    sp_strings_extend(&keys, SP_STRINGS("version", "rules", "flags", "flags_from", "sources", "exclude", "group",
                                        "ranges", "defaults", "settings", "full", "assume", "cuts", "models", "timeout",
                                        "timeout_each"));
    sp_strings_extend(&keys, config->as_profile.is_one ? SP_STRINGS("name", "marker", "model_parameters")
                                                       : SP_STRINGS("harness", "build", "profile"));
    struct sp_entries entries = sp_document_map(&reader.document, root, &keys);
    for (size_t i = 0; i < entries.count; i++) {
        read_entry(&reader, entries.items[i]);
        read_profile_entry(&reader, entries.items[i]);
    }
    return !error->message;
}

bool sp_config_read(const char * path, const char * folder, struct sp_config * config, struct sp_error * error) {
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return sp_fail(error, "%s is no plain file; a check reads its configuration more than once", path);
    }
    if (status.st_size > SP_MAX_CONFIG_BYTES) {
        return sp_fail(error, "%s is larger than %d bytes", path, SP_MAX_CONFIG_BYTES);
    }
    size_t size = 0;
    const char * text = sp_file_read(path, &size);
    if (!text) {
        return sp_fail(error, "cannot read %s: %s", path, strerror(errno));
    }
    return sp_config_parse(text, size, path, folder ? folder : sp_path_resolve(".", sp_path_parent(path)), config,
                           error);
}
