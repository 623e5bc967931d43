// A baseline is refused with its file's name, or its sets of points can be compared: none outgrows itself.
#include "analyzer/gate/baseline.h"
#include "analyzer/gate/growth.h"
#include "tests/fuzz/input.h"

#include <math.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size) {
    const char * path = file_with(data, size);
    struct sp_baseline baseline;
    struct sp_error error = {0};
    if (!sp_baseline_read(path, false, (struct sp_title) {.root = "/", .name = "h.c"}, &baseline, &error)) {
        REQUIRE(error.message && sp_starts_with(error.message, path));
        return 0;
    }
    for (size_t i = 0; i < baseline.findings.count; i++) {
        const json_t * points = baseline.findings.items[i].points;
        struct sp_remark growth = sp_growth_find(
            points, &(struct sp_known_points) {points, &baseline.subjects, points, SP_SUBJECT}, INFINITY);
        REQUIRE(!growth.kind || growth.kind == SP_REMARK_NOT_COMPARED);
        sp_growth_find(
            points, &(struct sp_known_points) {baseline.findings.items->points, &baseline.subjects, NULL, SP_SUBJECT},
            INFINITY);
        sp_growth_find(points, &(struct sp_known_points) {NULL, &baseline.subjects, NULL, SP_SUBJECT}, INFINITY);
    }
    return 0;
}
