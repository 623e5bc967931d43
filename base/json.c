#include "base/json.h"

json_t * sp_json_text(const char * text) {
    json_t * valid = text ? json_string(text) : json_null();
    if (valid) {
        return valid;
    }
    char * ascii = sp_format("%s", text);
    for (char * c = ascii; *c; c++) {
        if (*c & 0x80) {
            *c = '?';
        }
    }
    valid = json_string(ascii);
    free(ascii);
    return valid;
}

json_t * sp_json_texts(const struct sp_strings * list) {
    json_t * array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(array, sp_json_text(list->items[i]));
    }
    return array;
}
