// The sentences for what the stages left as data. Every format uses the same ones.
#pragma once

#include "analyzer/result/result.h"

// Each is NULL where there is nothing to say.
const char * sp_remark_text(const struct sp_result * result, struct sp_remark remark);
const char * sp_extent_text(const struct sp_result * result, struct sp_extent extent);
const char * sp_reason_text(const struct sp_result * result, const struct sp_undecided * undecided);
const char * sp_hint_text(const struct sp_undecided * undecided);
// Each sentence once.
struct sp_strings sp_remarks_text(const struct sp_result * result, const struct sp_remarks * remarks);
// The operations whose kernels the book does not know.
struct sp_strings sp_unknown_operations(const struct sp_result * result);

// The short condition, and the witness without its defaults.
const char * sp_cause_text(const struct sp_result * result, const struct sp_finding * finding);
const char * sp_example_text(const struct sp_finding * finding);
