// A YAML document, read with messages that give the line.
#pragma once

#include "base/text.h"

#include <yaml.h>

enum { SP_MAX_ENTRIES = 64 }; // of one map

struct sp_document {
    yaml_document_t yaml;
    const char *name, *text;
    struct sp_error * error;
    size_t n_bytes_read; // an alias counts each time
};

struct sp_entry {
    const char * key;
    yaml_node_t *key_node, *value;
};

struct sp_entries SP_LIST(struct sp_entry);
struct sp_yaml_nodes SP_LIST(yaml_node_t *);

// Returns the root, or NULL.
yaml_node_t * sp_document_load(struct sp_document * document, const char * text, size_t size, int max_depth);
// Returns false.
SP_PRINTF(3) bool sp_document_fail(struct sp_document * document, const yaml_node_t * node, const char * format, ...);

// Each of these fails the document on a node of another shape. A key with nothing after it is an empty list or map.
const char * sp_document_text(struct sp_document * document, const yaml_node_t * node);
struct sp_yaml_nodes sp_document_list(struct sp_document * document,
                                      yaml_node_t * node); // a lone item is a list of one
struct sp_strings sp_document_texts(struct sp_document * document, yaml_node_t * node);
// `keys`, if not NULL, are those allowed.
struct sp_entries sp_document_map(struct sp_document * document, const yaml_node_t * node,
                                  const struct sp_strings * keys);
