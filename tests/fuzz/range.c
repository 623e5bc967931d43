// A range is refused with a reason, or is in order and reads the same when it is written out.
#include "runtime/settings/domain.h"
#include "tests/fuzz/input.h"

#include <inttypes.h>
#include <string.h>

static void try_range(const char * text, const char * const * labels) {
    struct sp_domain domain, again;
    char problem[SP_DOMAIN_PROBLEM_SIZE] = "", *written = NULL;
    if (!sp_domain_parse(text, labels, &domain, problem)) {
        REQUIRE(*problem);
        return;
    }
    REQUIRE(domain.count);
    for (size_t i = 0; i < domain.count; i++) {
        struct sp_span span = domain.spans[i];
        REQUIRE(span.lo <= span.hi && (!i || (__int128) domain.spans[i - 1].hi + 1 < span.lo));
        REQUIRE(!labels || (span.lo >= 0 && span.hi < 3));
        REQUIRE(sp_domain_nearest(&domain, span.lo) == span.lo && sp_domain_nearest(&domain, span.hi) == span.hi);
        sp_append(&written, "%s%" PRId64 "..%" PRId64, i ? ", " : "", span.lo, span.hi);
    }
    REQUIRE(sp_domain_parse(written, NULL, &again, problem) && again.count == domain.count &&
            memcmp(again.spans, domain.spans, domain.count * sizeof *domain.spans) == 0);
    free(written);
}

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size) {
    char * text = memcpy(sp_allocate(size + 1, 1), data, size);
    try_range(text, NULL);
    try_range(text, (const char *[]) {"off", "on", "auto", NULL});
    free(text);
    return 0;
}
