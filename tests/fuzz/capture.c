// A capture is refused with its file's name, or goes through each backend's rules and into a report.
#include "analyzer/capture/check.h"
#include "analyzer/report/report.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size) {
    const char * path = file_with(data, size);
    const struct sp_target_options all[] = {{0}, {.backends = "cpu"}, {.backends = "cuda"}};
    for (size_t i = 0; i < SP_COUNT(all); i++) {

        struct sp_error error = {0};
        struct sp_evidence evidence = sp_captures_check(SP_STRINGS(path), &all[i], NULL, &error);
        if (error.message) {
            REQUIRE(!i && error.message && sp_starts_with(error.message, path));
            return 0;
        }
        struct sp_result result = sp_result_of((struct sp_title) {.root = "/", .name = "captures"}, &evidence);
        char * text = NULL;
        size_t length = 0;
        FILE * stream = open_memstream(&text, &length);
        REQUIRE(stream);
        sp_report_text(&result, stream);
        fclose(stream);
        REQUIRE(strstr(text, sp_verdict_name(result.verdict)));
        free(text);
    }
    return 0;
}
