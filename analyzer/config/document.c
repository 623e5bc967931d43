#include "analyzer/config/document.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_EXPANDED_BYTES = 4 << 20 };

static bool fail_to_parse(struct sp_document * document, const yaml_parser_t * parser) {
    if (parser->error == YAML_READER_ERROR) {
        return sp_fail(document->error, "%s: %s at byte %zu; save the file as UTF-8", document->name, parser->problem,
                       parser->problem_offset);
    }
    const char * line = document->text;
    for (size_t i = 0; i < parser->problem_mark.line && strchr(line, '\n'); i++) {
        line = strchr(line, '\n') + 1;
    }
    line = sp_format("%.*s", (int) strcspn(line, "\n"), line);
    const char * hint = strchr(line, '\t') ? "; indent with spaces, not tabs"
                        : strstr(document->text, "\u00A0")
                            ? "; the file has a no-break space, which YAML takes for a letter"
                            : "";
    return sp_fail(document->error, "%s:%zu: %s%s", document->name, parser->problem_mark.line + 1, parser->problem,
                   hint);
}

// libyaml's loader has no limit of its own, and reads only the first document.
static bool check_shape(struct sp_document * document, yaml_parser_t * parser, int max_depth) {
    int depth = 0, n_roots = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return fail_to_parse(document, parser);
        }
        type = event.type;
        size_t line = event.start_mark.line + 1;
        bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        n_roots += !depth && (opens || (type == YAML_SCALAR_EVENT && event.data.scalar.length));
        depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        yaml_event_delete(&event);
        if (depth > max_depth) {
            return sp_fail(document->error, "%s:%zu: nested more than %d levels deep", document->name, line, max_depth);
        }
        if (n_roots > 1) {
            return sp_fail(document->error, "%s:%zu: a second YAML document; keep one", document->name, line);
        }
    }
    return n_roots || sp_fail(document->error, "%s is empty", document->name);
}

yaml_node_t * sp_document_load(struct sp_document * document, const char * text, size_t size, int max_depth) {
    document->text = text;
    bool loaded = true;
    for (int pass = 0; loaded && pass < 2; pass++) {
        yaml_parser_t parser;
        yaml_parser_initialize(&parser);
        yaml_parser_set_input_string(&parser, (const unsigned char *) text, size);
        loaded = pass == 0 ? check_shape(document, &parser, max_depth)
                           : yaml_parser_load(&parser, &document->yaml) || fail_to_parse(document, &parser);
        yaml_parser_delete(&parser);
    }
    return loaded ? yaml_document_get_root_node(&document->yaml) : NULL;
}

bool sp_document_fail(struct sp_document * document, const yaml_node_t * node, const char * format, ...) {
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return sp_fail(document->error, "%s:%zu: %s", document->name, node->start_mark.line + 1, problem);
}

static bool is_nothing(const yaml_node_t * node) {
    return node->type == YAML_SCALAR_NODE && !node->data.scalar.length;
}

const char * sp_document_text(struct sp_document * document, const yaml_node_t * node) {
    if (node->type != YAML_SCALAR_NODE || is_nothing(node) ||
        strlen((const char *) node->data.scalar.value) != node->data.scalar.length) {
        sp_document_fail(document, node, "expected one value");
        return "";
    }
    document->n_bytes_read += node->data.scalar.length;
    if (document->n_bytes_read > MAX_EXPANDED_BYTES) {
        sp_document_fail(document, node, "with its aliases written out, it has more than %d bytes", MAX_EXPANDED_BYTES);
        return "";
    }
    return (const char *) node->data.scalar.value;
}

struct sp_yaml_nodes sp_document_list(struct sp_document * document, yaml_node_t * node) {
    struct sp_yaml_nodes items = {0};
    if (node->type == YAML_SEQUENCE_NODE) {
        for (yaml_node_item_t * item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
            SP_PUSH(&items, yaml_document_get_node(&document->yaml, *item));
        }
    } else if (!is_nothing(node)) {
        SP_PUSH(&items, node);
    }
    return items;
}

struct sp_strings sp_document_texts(struct sp_document * document, yaml_node_t * node) {
    struct sp_yaml_nodes items = sp_document_list(document, node);
    struct sp_strings texts = {0};
    for (size_t i = 0; i < items.count && (!i || !document->error->message); i++) {
        SP_PUSH(&texts, sp_document_text(document, items.items[i]));
    }
    return texts;
}

struct sp_entries sp_document_map(struct sp_document * document, const yaml_node_t * node,
                                  const struct sp_strings * keys) {
    struct sp_entries entries = {0};
    if (node->type != YAML_MAPPING_NODE) {
        if (!is_nothing(node)) {
            sp_document_fail(document, node, "expected lines of the form 'key: value'");
        }
        return entries;
    }
    for (yaml_node_pair_t * pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top && !document->error->message; pair++) {
        yaml_node_t * key = yaml_document_get_node(&document->yaml, pair->key);
        struct sp_entry entry = {sp_document_text(document, key), key,
                                 yaml_document_get_node(&document->yaml, pair->value)};
        if (keys && !sp_strings_contain(keys, entry.key)) {
            sp_document_fail(document, key, "unknown key '%.80s'%s; the keys here are %s", entry.key,
                             sp_strings_suggest(keys, entry.key), sp_strings_join(keys, ", "));
        }
        if (entries.count == SP_MAX_ENTRIES) {
            sp_document_fail(document, key, "more than %d keys", SP_MAX_ENTRIES);
        }
        for (size_t i = 0; i < entries.count; i++) {
            if (sp_equal(entries.items[i].key, entry.key)) {
                sp_document_fail(document, key, "'%.80s' is given twice", entry.key);
            }
        }
        SP_PUSH(&entries, entry);
    }
    entries.count = document->error->message ? 0 : entries.count;
    return entries;
}
