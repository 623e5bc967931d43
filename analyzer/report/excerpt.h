// What the text formats take from the source and from a tensor.
#pragma once

#include "analyzer/result/finding.h"

#include <stdio.h>

// Its line without the indentation. Empty if the file is not at hand.
const char * sp_source_text(struct sp_place place);
// That line, and a caret under the place. Nothing if the file is not at hand.
void sp_put_excerpt(FILE * stream, struct sp_place place);

// Its name, or if that is one that ggml made up, the variable to which it was assigned.
const char * sp_tensor_label(const struct sp_shown_tensor * tensor);
// Without the dimensions at the end that are always 1.
size_t sp_tensor_rank(const struct sp_shown_tensor * tensor);

enum sp_size_style { SP_SIZE_VALUE, SP_SIZE_NAME, SP_SIZE_BOTH };
const char * sp_sizes_text(const struct sp_size * sizes, size_t count, enum sp_size_style style);
