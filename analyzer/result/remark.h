// Something that a report will say, as data.
#pragma once

#include "analyzer/result/place.h"

enum sp_remark_kind {
#define SP_REMARK_KIND(name, wording) SP_REMARK_##name,
#include "analyzer/result/remarks.def"
#undef SP_REMARK_KIND
};

struct sp_remark {
    enum sp_remark_kind kind;
    const char * words[4];
    struct sp_place place;
};

struct sp_remarks SP_LIST(struct sp_remark);

#define SP_REMARK(name, ...) ((struct sp_remark) {SP_REMARK_##name, .words = {__VA_ARGS__}})

// NULL gives no remark.
static inline struct sp_remark sp_quoted(const char * text) {
    return text ? SP_REMARK(QUOTED, text) : SP_REMARK(NONE, NULL);
}

bool sp_remarks_are_equal(struct sp_remark a, struct sp_remark b);
void sp_remarks_add_once(struct sp_remarks * remarks, struct sp_remark remark);
