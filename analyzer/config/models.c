#include "analyzer/config/models.h"

#include "base/file.h"

#include <string.h>

static void add_line(struct sp_document * document, const char * name, struct sp_entry entry, char ** text) {
    struct sp_strings values = sp_document_texts(document, entry.value);
    bool is_list = entry.value->type == YAML_SEQUENCE_NODE;
    const char * value = sp_strings_join(&values, ",");
    if (!*value || strchr(value, '\n') || strpbrk(name, "=\n")) {
        sp_document_fail(document, entry.key_node, "expected a name, and a value or a list on one line");
    }
    sp_append(text, is_list ? "%s=[%s]\n" : "%s=%s\n", name, value);
}

const char * sp_model_entry_read(struct sp_document * document, const yaml_node_t * node, const char * folder) {
    struct sp_entries fields = sp_document_map(
        document, node, SP_STRINGS("arch", "projector", "when", "file", "keys", "tensors", "target", "input"));
    char * text = sp_format("%s", "");
    for (size_t i = 0; i < fields.count; i++) {
        struct sp_entry field = fields.items[i];
        if (sp_equal(field.key, "file")) {
            const char * path = sp_path_resolve(folder, sp_document_text(document, field.value));
            if (!sp_file_exists(path) || strchr(path, '\n')) {
                sp_document_fail(document, field.value, "there is no file %s", path);
            }
            sp_append(&text, "file=%s\n", path);
        } else if (sp_equal(field.key, "keys") || sp_equal(field.key, "tensors")) {
            struct sp_entries entries = sp_document_map(document, field.value, NULL);
            for (size_t j = 0; j < entries.count; j++) {
                add_line(document, sp_format("%s.%s", field.key, entries.items[j].key), entries.items[j], &text);
            }
        } else {
            add_line(document, field.key, field, &text);
        }
    }
    return text;
}
