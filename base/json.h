// Text in JSON.
#pragma once

#include "base/text.h"

#include <jansson.h>

// Null for NULL. JSON is UTF-8, and a path or a tensor's name need not be: it then loses its other bytes to '?'.
json_t * sp_json_text(const char * text);
json_t * sp_json_texts(const struct sp_strings * list);
