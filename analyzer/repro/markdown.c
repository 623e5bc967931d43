#include "analyzer/repro/markdown.h"

#include "analyzer/lint/rules.h"
#include "analyzer/report/finding_text.h"
#include "analyzer/report/terminal.h"
#include "base/version.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char * escaped(const char * text) {
    char * copy = sp_format("%s", "");
    for (; *text; text++) {
        sp_append(&copy, "%s%c", strchr("\\`*_[]<>|#~&@!$", *text) ? "\\" : "",
                  iscntrl((unsigned char) *text) ? ' ' : *text);
    }
    return copy;
}

// The fence is longer than any in the text.
static void put_block(FILE * stream, const char * language, const char * text) {
    char * fence = sp_format("```");
    while (strstr(text, fence)) {
        sp_append(&fence, "`");
    }
    fprintf(stream, "%s%s\n%s%s%s\n\n", fence, language, text, sp_ends_with(text, "\n") ? "" : "\n", fence);
    free(fence);
}

static void put_tensors(FILE * stream, const struct sp_shown_tensors * tensors) {
    fputs(tensors->count ? "## Tensors\n\n| Role | Name | Type | ne | nb | Offset |\n|---|---|---|---|---|---|\n" : "",
          stream);
    for (const struct sp_shown_tensor * t = tensors->items; t < tensors->items + tensors->count; t++) {
        fprintf(stream, "| %s | %s | %s", escaped(t->role), escaped(t->name), escaped(t->type));
        for (size_t i = 0; i < (size_t) 2 * SP_DIMS; i++) {
            fprintf(stream, "%s%" PRId64, i % SP_DIMS ? ", " : " | ", (i < SP_DIMS ? t->ne : t->nb)[i % SP_DIMS].value);
        }
        fprintf(stream, " | %s |\n", t->is_view ? sp_format("%" PRId64, t->offset.value) : "");
    }
    fputs(tensors->count ? "\n" : "", stream);
}

static char * text_of(const struct sp_result * result, const struct sp_finding * finding) {
    char * text = NULL;
    size_t size = 0;
    FILE * stream = open_memstream(&text, &size);
    sp_finding_print_in_full(result, finding, stream);
    fclose(stream);
    text[size - sp_ends_with(text, "\n\n")] = 0;
    return text;
}

char * sp_bug_report_text(const struct sp_result * result, const struct sp_finding * finding,
                          const struct sp_attachments * attachments) {
    const struct sp_rule_entry * rule = sp_any_rule_find(finding->rule);
    char * text = NULL;
    size_t size = 0;
    FILE * stream = open_memstream(&text, &size);
    fprintf(stream, "# %s: %s\n\n", escaped(sp_place_text(result, finding->place)), escaped(finding->message));
    if (rule) {
        fprintf(stream, "%s The usual fix: %s\n\n", escaped(rule->reason), escaped(rule->fix));
    }
    put_block(stream, "text", text_of(result, finding));
    put_tensors(stream, finding->scene.tensors.count ? &finding->scene.tensors : &finding->tensors);
    fputs("## To reproduce it\n\n", stream);
    if (finding->command) {
        put_block(stream, "sh", finding->command);
    }
    fputs("With shapeproof " SP_VERSION ":\n\n", stream);
    put_block(stream, "sh", attachments->command);
    fprintf(stream, "%s\n\n", escaped(attachments->remark));
    if (attachments->program) {
        put_block(stream, "c", attachments->program);
    }
    if (attachments->backend_case) {
        put_block(stream, "cpp", attachments->backend_case);
    }
    fclose(stream);
    return text;
}
