#include "analyzer/plan/reads.h"

#include "analyzer/run/dependencies.h"
#include "analyzer/source/cache.h"
#include "base/file.h"
#include "base/output.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A larger file, such as a model, goes by its size and dates.
enum { MAX_HASHED_BYTES = 16 << 20 };

const char * sp_read_state(const struct sp_plan * plan, const char * read) {
    const char * name = read + (*read != 0);
    if (*read == SP_INPUT_VARIABLE) {
        return getenv(name) ? sp_format("=%s", getenv(name)) : "unset";
    }
    struct stat status;
    char link[PATH_MAX] = "";
    if (readlink(name, link, sizeof link - 1) < 0) {
        *link = 0;
    }
    bool exists = stat(name, &status) == 0;
    if (!exists || (S_ISDIR(status.st_mode) && *read != SP_LOOKUP_LISTING)) {
        return sp_format("%s %s", exists ? "folder" : "absent", link);
    }
    struct timespec changed = status.st_ctim;
    if ((!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) || sp_starts_with(name, "/proc/") ||
        sp_starts_with(name, "/sys/") || changed.tv_sec > plan->start.tv_sec ||
        (changed.tv_sec == plan->start.tv_sec && changed.tv_nsec >= plan->start.tv_nsec)) {
        return NULL;
    }
    const char * content =
        S_ISDIR(status.st_mode) ? sp_format("%s", sp_key_of_listing(name).text)
        : status.st_size <= MAX_HASHED_BYTES
            ? sp_format("%s", sp_key_of_path(name).text)
            : sp_format("%ld %lu %ld.%ld", status.st_size, status.st_ino, changed.tv_sec, changed.tv_nsec);
    return sp_format("%s %d %s", content, (status.st_mode & S_IXUSR) != 0, link);
}

static const char * list_path(const struct sp_plan * plan) {
    const char * name = sp_format("%s\n%s\n%s", plan->title.root, plan->recipe.harness.items->file,
                                  plan->recipe.harness.items->directory);
    return sp_cache_path(plan->recipe.cache, sp_key_of(name, strlen(name)), ".lookups");
}

struct sp_strings sp_reads_known(const struct sp_plan * plan) {
    struct sp_strings reads = {0};
    size_t size = 0;
    const char * text = sp_file_read(list_path(plan), &size);
    for (size_t at = 0; text && at < size; at += strlen(text + at) + 1) {
        SP_PUSH(&reads, text + at);
    }
    return reads;
}

void sp_reads_remember(const struct sp_plan * plan, const struct sp_strings * reads) {
    int lock = sp_output_lock(list_path(plan));
    struct sp_strings all = sp_reads_known(plan);
    for (size_t i = 0; i < reads->count; i++) {
        sp_strings_add_once(&all, reads->items[i]);
    }
    char * text = NULL;
    size_t size = 0;
    FILE * stream = sp_or_exit(open_memstream(&text, &size));
    for (size_t i = 0; i < all.count; i++) {
        fwrite(all.items[i], 1, strlen(all.items[i]) + 1, stream);
    }
    fclose(stream);
    sp_file_write(list_path(plan), text, size, &(struct sp_error) {0});
    free(text);
    close(lock);
}
