// One page that needs no network: the JSON report, some source text, and the scripts of page/ that draw them.
#include "analyzer/report/report.h"

#include "analyzer/source/lines.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/json.h"

#include <string.h>

enum { LINES_AROUND = 4 };

extern const struct sp_embedded sp_page_files[];

static void add_lines(json_t * sources, const struct sp_result * result, struct sp_place place, int around) {
    if (!place.file || *place.file != '/') {
        return;
    }
    const char * name = json_string_value(sp_json_text(sp_path_shorten(place.file, result->title.root)));
    json_object_update_missing_new(sources, json_pack("{s:{}}", name));
    for (int line = place.line - around; place.line && line <= place.line + around; line++) {
        if (line >= 1 && (size_t) line <= sp_lines_of(place.file)->count) {
            json_object_set_new(json_object_get(sources, name), sp_format("%d", line),
                                sp_json_text(sp_line_at(place.file, line)));
        }
    }
}

static json_t * data_of(const struct sp_result * result) {
    json_t *data = sp_result_to_json(result, false), *sources = json_object();
    for (size_t i = 0; i < result->findings.count; i++) {
        add_lines(sources, result, sp_headline_of(&result->findings.items[i]), LINES_AROUND);
    }
    for (size_t i = 0; i < result->scope.calls.all.count; i++) {
        add_lines(sources, result, result->scope.calls.all.items[i].place, 0);
    }
    json_object_update_new(data, json_pack("{s:o, s:O?}", "sources", sources, "maps", result->maps));
    return data;
}

static void put_files(const char * suffix, FILE * stream) {
    for (const struct sp_embedded * file = sp_page_files; file->path; file++) {
        fputs(sp_ends_with(file->path, suffix) ? file->data : "", stream);
    }
}

// `function` is the script's, and gets the data.
static void put_page(json_t * data, const char * function, FILE * stream) {
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
          "content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
          "script-src 'unsafe-inline'\">\n"
          "<title>shapeproof</title>\n<style>\n",
          stream);
    put_files(".css", stream);
    fputs("</style>\n<main><noscript>This page draws the report with JavaScript.</noscript></main>\n<script "
          "type=\"application/json\" id=\"report\">",
          stream);
    char * text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(4));
    // JSON has a '<' only in strings, where it could end the element.
    for (const char * c = text; *c; c++) {
        fputs(*c == '<' ? "\\u003c" : (char[]) {*c, 0}, stream);
    }
    free(text);
    json_decref(data);
    fputs("</script>\n<script>\n\"use strict\";\n", stream);
    put_files(".js", stream);
    fprintf(stream, "%s(JSON.parse(document.getElementById(\"report\").textContent));\n</script>\n</html>\n", function);
}

void sp_report_html(const struct sp_result * result, FILE * stream) {
    put_page(data_of(result), "drawPage", stream);
}

void sp_drawing_html(const struct sp_drawing * drawing, FILE * stream) {
    put_page(sp_drawing_to_json(drawing), "drawGraph", stream);
}
