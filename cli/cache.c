#include "cli/cache.h"

#include "analyzer/source/cache.h"
#include "analyzer/source/eviction.h"

#include <stdio.h>

static const char * size_text(uint64_t bytes) {
    bool is_large = bytes >> 30;
    return sp_format("%.1f %s", (double) bytes / (double) (1 << (is_large ? 30 : 20)), is_large ? "GiB" : "MiB");
}

bool sp_cache(const struct sp_strings * words, struct sp_error * error) {
    if (words->count > 1 || (words->count && !sp_equal(words->items[0], "clear"))) {
        return sp_fail(error, "cache takes no argument, or the word clear");
    }
    uint64_t limit = 0;
    const char * cache = sp_cache_limit(&limit, error) ? sp_cache_folder(error) : NULL;
    if (!cache) {
        return false;
    }
    struct sp_cache_usage usage = sp_cache_shrink(cache, words->count ? 0 : UINT64_MAX);
    printf("folder   %s\nsize     %s in %zu entries\nlimit    %s; " SP_CACHE_SIZE_VARIABLE " sets it\n", cache,
           size_text(usage.bytes), usage.n_entries, size_text(limit));
    if (usage.n_in_use) {
        printf("in use   %zu entries, which stay until their checks end\n", usage.n_in_use);
    }
    return true;
}
