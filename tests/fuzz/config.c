// A configuration is refused with its file's name, or has all that later stages count on.
#include "analyzer/config/config.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size) {
    struct sp_config config = {0};
    struct sp_error error = {0};
    const char * path = file_with(data, size);
    if (!sp_config_read(path, NULL, &config, &error)) {
        REQUIRE(error.message && sp_starts_with(error.message, path));
        return 0;
    }
    REQUIRE(!error.message && config.timeout >= 0 && config.timeout_each >= 0);
    for (size_t i = 0; i < config.assumptions.count; i++) {
        REQUIRE(config.assumptions.items[i].functions.count && *config.assumptions.items[i].reason);
    }
    for (size_t i = 0; i < config.cuts.count; i++) {
        REQUIRE(config.cuts.items[i].functions.count && *config.cuts.items[i].callee);
    }
    for (size_t i = 0; i < config.ranges.count; i++) {
        REQUIRE(*config.ranges.items[i].name && *config.ranges.items[i].text);
    }
    return 0;
}
