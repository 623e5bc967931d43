// Writes what someone without shapeproof needs to see each finding.
#pragma once

#include "analyzer/plan/request.h"

struct sp_repro_options {
    const char * folder;
    const char * finding; // its number, its rule or the start of its fingerprint; NULL for all
    const char * command; // the check that gives the findings, as a shell reads it
};

// The request is a check, or names one JSON report.
bool sp_repro(struct sp_request request, const struct sp_repro_options * options, struct sp_error * error);
