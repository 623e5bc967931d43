#include "analyzer/result/remark.h"

bool sp_remarks_are_equal(struct sp_remark a, struct sp_remark b) {
    bool equal = a.kind == b.kind && sp_place_compare(a.place, b.place) == 0;
    for (size_t i = 0; equal && i < SP_COUNT(a.words); i++) {
        equal = sp_equal(a.words[i], b.words[i]);
    }
    return equal;
}

void sp_remarks_add_once(struct sp_remarks * remarks, struct sp_remark remark) {
    for (size_t i = 0; i < remarks->count; i++) {
        if (sp_remarks_are_equal(remarks->items[i], remark)) {
            return;
        }
    }
    SP_PUSH(remarks, remark);
}
