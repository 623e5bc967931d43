// A capture is refused with its file's name, or goes through each backend's rules and into a report.
#include "analyzer/capture/check.h"
#include "analyzer/report/report.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size) {
    const char * path = file_with(data, size);
    const struct sp_capture_options all[] = {{0}, {.backend = "cpu"}, {.backend = "cuda"}};
    for (size_t i = 0; i < SP_COUNT(all); i++) {
        struct sp_result result = {.root = "/", .name = "captures"};
        struct sp_error error = {0};
        if (!sp_captures_check(SP_STRINGS(path), &all[i], &result, &error)) {
            REQUIRE(!i && error.message && sp_starts_with(error.message, path));
            return 0;
        }
        FILE * nowhere = fopen("/dev/null", "we");
        REQUIRE(nowhere);
        sp_report_text(&result, nowhere);
        fclose(nowhere);
    }
    return 0;
}
