// What names a finding, however its line moves: its rule, its file, its function and the text of the line.
#pragma once

#include "analyzer/result/finding.h"

// Sets `source`, `ordinal` and `fingerprint`, unless they are set.
void sp_anchor(const char * root, struct sp_finding * finding);
// `file` stands for the finding's own.
const char * sp_fingerprint(const struct sp_finding * finding, const char * file);
// The lines of a file whose code is `source`.
struct sp_line_numbers SP_LIST(int);
struct sp_line_numbers sp_lines_like(const char * file, const char * source);
