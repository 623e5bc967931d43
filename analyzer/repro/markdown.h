// A finding as a bug report.
#pragma once

#include "analyzer/result/result.h"

struct sp_attachments {
    const char * command;               // of shapeproof, that gave the finding
    const char *program, *backend_case; // each may be NULL
    const char * remark;                // on the program, or on why there is none
};

char * sp_bug_report_text(const struct sp_result * result, const struct sp_finding * finding,
                          const struct sp_attachments * attachments);
