// Prints a result, and reads it back. docs/reports.md describes the formats.
#pragma once

#include "analyzer/result/drawing.h"

#include <stdio.h>

enum { SP_REPORT_SCHEMA = 1, SP_DRAWING_SCHEMA = 1, SP_MAX_REPORT_BYTES = 1 << 30 };

const char * sp_verdict_name(enum sp_verdict verdict);
// Not for an error, which is one message on standard error. It is short unless sp_is_verbose.
void sp_report_text(const struct sp_result * result, FILE * stream);

void sp_report_json(const struct sp_result * result, FILE * stream);
void sp_report_sarif(const struct sp_result * result, FILE * stream);
void sp_report_html(const struct sp_result * result, FILE * stream);

// With `for_merging`, it has the points and the maps too.
json_t * sp_result_to_json(const struct sp_result * result, bool for_merging);
// `result` comes with its root, and keeps pointers into the report. `name` is for messages.
bool sp_result_from_json(json_t * report, const char * name, struct sp_result * result, struct sp_error * error);

void sp_drawing_text(const struct sp_drawing * drawing, FILE * stream);
json_t * sp_drawing_to_json(const struct sp_drawing * drawing);
void sp_drawing_html(const struct sp_drawing * drawing, FILE * stream);
