// Prints a result. docs/reports.md describes both formats.
#pragma once

#include "analyzer/prove/result.h"

#include <stdio.h>

enum { SP_REPORT_SCHEMA = 1 };

const char * sp_verdict_name(enum sp_verdict verdict);
// Not for an error, which is one message on standard error.
void sp_report_text(const struct sp_result * result, FILE * stream);
void sp_report_json(const struct sp_result * result, FILE * stream);
