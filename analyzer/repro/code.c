#include "analyzer/repro/code.h"

#include "base/embedded.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

extern const struct sp_embedded sp_repro_templates[];

static bool is_name(const char * text) {
    return *text && !text[strspn(text, NAME_LETTERS)];
}

// A scene may come from a file, and only a call of ggml with plain arguments is copied into a program.
static bool is_plain_call(const char * call) {
    const char * rest = call + strspn(call, NAME_LETTERS);
    bool is_plain = sp_starts_with(call, "ggml_") && *rest == '(' && !rest[strspn(rest, NAME_LETTERS " ,.+-()[]{}")];
    for (const char * open = strchr(rest + is_plain, '('); is_plain && open; open = strchr(open + 1, '(')) {
        is_plain = sp_starts_with(open - 2, ", (const int64_t[])");
    }
    return is_plain;
}

// Fit for a string literal and for a line comment.
static char * masked(const char * text) {
    char * copy = sp_format("%s", text);
    for (char * c = copy; *c; c++) {
        *c = (char) (isprint((unsigned char) *c) && !strchr("\"\\?", *c) ? *c : '_');
    }
    return copy;
}

static char * in_capitals(const char * text) {
    char * copy = sp_format("%s", text);
    for (char * c = copy; *c; c++) {
        *c = (char) toupper((unsigned char) *c);
    }
    return copy;
}

static const struct sp_shown_tensor * tensor_in(const struct sp_scene * scene, const char * role) {
    for (size_t i = 0; i < scene->tensors.count; i++) {
        if (sp_equal(scene->tensors.items[i].role, role)) {
            return &scene->tensors.items[i];
        }
    }
    return NULL;
}

static bool are_alike(const struct sp_shown_tensor * a, const struct sp_shown_tensor * b) {
    bool alike = !a->is_view && !b->is_view && sp_equal(a->name, b->name) && sp_equal(a->type, b->type) &&
                 sp_equal(a->op, b->op) && a->made_at.line == b->made_at.line;
    for (size_t i = 0; i < SP_DIMS; i++) {
        alike &= a->ne[i].value == b->ne[i].value && a->nb[i].value == b->nb[i].value;
    }
    return alike;
}

static const char * extents_of(const struct sp_shown_tensor * t) {
    return sp_format("%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64, t->ne[0].value, t->ne[1].value, t->ne[2].value,
                     t->ne[3].value);
}

static void declare(char ** code, const struct sp_scene * scene, const struct sp_shown_tensor * t) {
    const struct sp_shown_tensor *parent = tensor_in(scene, sp_format("%s_parent", t->role)),
                                 *twin = scene->tensors.items;
    while (twin < t && !(sp_ends_with(t->role, "_parent") && are_alike(twin, t))) {
        twin++;
    }
    sp_append(code, "struct ggml_tensor * %s = ", t->role);
    if (twin < t) {
        sp_append(code, "%s;\n", twin->role);
        return;
    }
    if (parent) {
        sp_append(code, "ggml_view_4d(ctx, %s, %s, %" PRIu64 "u, %" PRIu64 "u, %" PRIu64 "u, %" PRIu64 "u);\n",
                  parent->role, extents_of(t), (uint64_t) t->nb[1].value, (uint64_t) t->nb[2].value,
                  (uint64_t) t->nb[3].value, (uint64_t) t->offset.value);
    } else {
        sp_append(code, "ggml_new_tensor_4d(ctx, GGML_TYPE_%s, %s);\n", in_capitals(t->type), extents_of(t));
    }
    if (parent && parent->nb[0].value != t->nb[0].value) {
        sp_append(code, "%s->nb[0] = %" PRIu64 "u; // its axes are permuted\n", t->role, (uint64_t) t->nb[0].value);
    }
    sp_append(code, "ggml_set_name(%s, \"%s\");\n", t->role, *t->name ? masked(t->name) : t->role);
}

// The node is put together by hand, so that it has exactly the layouts that were seen.
static void finish_node(char ** code, const struct sp_scene * scene, const struct sp_shown_tensor * node) {
    sp_append(code, "node->op = GGML_OP_%s;\n", node->op);
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        if (tensor_in(scene, sp_format("src%d", i))) {
            sp_append(code, "node->src[%d] = src%d;\n", i, i);
        }
    }
    for (int i = 0; i < SP_OP_PARAMS; i++) {
        if (scene->op_params[i]) {
            sp_append(code, "node->op_params[%d] = %" PRId32 ";\n", i, scene->op_params[i]);
        }
    }
    sp_append(code, "return node;\n");
}

static char * statements_of(const struct sp_scene * scene, int indent) {
    const struct sp_shown_tensor * node = tensor_in(scene, "node");
    bool is_valid = scene->call ? is_plain_call(scene->call) : node && is_name(node->op);
    char *code = sp_format("%s", ""), *indented = NULL;
    for (const struct sp_shown_tensor * t = scene->tensors.items;
         is_valid && t < scene->tensors.items + scene->tensors.count; t++) {
        is_valid = is_name(t->role) && is_name(t->type);
        declare(&code, scene, t);
    }
    if (is_valid && scene->call) {
        sp_append(&code, "return %s;\n", scene->call);
    } else if (is_valid) {
        finish_node(&code, scene, node);
    }
    for (const char * line = code; is_valid && *line; line = strchr(line, '\n') + 1) {
        sp_append(&indented, "%*s%.*s\n", indent, "", (int) strcspn(line, "\n"), line);
    }
    free(code);
    return indented;
}

// `fields` are each a name, which the template has between two '@', and its text.
static char * fill(const char * template_name, const struct sp_strings * fields) {
    const struct sp_embedded * file = sp_repro_templates;
    while (!sp_ends_with(file->path, template_name)) {
        file++;
    }
    char * text = NULL;
    bool is_field = false;
    for (const char * at = file->data; *at; at += *at == '@', is_field = !is_field) {
        const char * piece = sp_format("%.*s", (int) strcspn(at, "@"), at);
        at += strlen(piece);
        sp_append(&text, "%s", is_field ? "" : piece);
        for (size_t i = 0; is_field && i < fields->count; i += 2) {
            sp_append(&text, "%s", sp_equal(fields->items[i], piece) ? fields->items[i + 1] : "");
        }
    }
    return text;
}

char * sp_program_text(const struct sp_finding * finding, const char * title, bool for_gpu) {
    const char * build = statements_of(&finding->scene, 4);
    return build ? fill("program.c.in",
                        SP_STRINGS("TITLE", masked(title), "BUILD", build, "DEVICE", for_gpu ? "GPU" : "CPU"))
                 : NULL;
}

char * sp_backend_case_text(const struct sp_finding * finding, const char * title, const char * name) {
    const struct sp_shown_tensor * node = finding->scene.call ? NULL : tensor_in(&finding->scene, "node");
    bool is_computed =
        node && !sp_strings_contain(SP_STRINGS("NONE", "VIEW", "RESHAPE", "PERMUTE", "TRANSPOSE"), node->op);
    const char * build = is_computed ? statements_of(&finding->scene, 8) : NULL;
    bool needs_distinct = build && sp_strings_contain(SP_STRINGS("SET_ROWS", "MUL_MAT_ID"), node->op);
    return build ? fill("backend-ops.cpp.in", SP_STRINGS("TITLE", masked(title), "NAME", name, "INDENTED_BUILD", build,
                                                         "INDEX", needs_distinct ? "i % t->ne[0]" : "0"))
                 : NULL;
}
