#include "analyzer/source/cache.h"

#include "analyzer/source/eviction.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char * variable(const char * name) {
    const char * value = getenv(name);
    return value && *value ? value : NULL;
}

const char * sp_cache_folder(struct sp_error * error) {
    const char *own = variable("SHAPEPROOF_CACHE"), *shared = variable("XDG_CACHE_HOME"), *home = variable("HOME");
    if (!own && !shared && !home) {
        sp_fail(error, "there is no cache folder: set SHAPEPROOF_CACHE or HOME");
        return NULL;
    }
    const char * path = own      ? own
                        : shared ? sp_format("%s/shapeproof/build", shared)
                                 : sp_format("%s/.cache/shapeproof/build", home);
    return sp_directory_make(path, error) ? sp_path_resolve(".", path) : NULL;
}

const char * sp_cache_open(struct sp_error * error) {
    const char * cache = sp_cache_folder(error);
    return cache && sp_cache_join(cache, error) ? cache : NULL;
}

char * sp_cache_path(const char * cache, struct sp_key key, const char * suffix) {
    char * path = sp_format("%s/%s%s", cache, key.text, suffix);
    sp_cache_note_use(path);
    return path;
}

bool sp_cache_make_hold(const char * path, const char * data, size_t size, struct sp_error * error) {
    size_t old_size = 0;
    char * old = sp_file_read(path, &old_size);
    bool holds = old && old_size == size && memcmp(old, data, size) == 0;
    free(old);
    return holds || (sp_directory_make(sp_path_parent(path), error) && sp_file_write(path, data, size, error));
}

char * sp_cache_store_text(const char * cache, const char * text, const char * suffix, struct sp_error * error) {
    char * path = sp_cache_path(cache, sp_key_of(text, strlen(text)), suffix);
    return sp_cache_make_hold(path, text, strlen(text), error) ? path : NULL;
}

struct sp_key sp_key_of_embedded(const struct sp_embedded * files, const char * prefix) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    for (; files->path; files++) {
        if (sp_starts_with(files->path, prefix)) {
            sp_digest_text(&digest, files->path);
            sp_digest_bytes(&digest, files->data, files->size);
        }
    }
    return sp_digest_key(&digest);
}

char * sp_cache_unpack(const char * cache, const struct sp_embedded * files, struct sp_error * error) {
    char * folder = sp_cache_path(cache, sp_key_of_embedded(files, ""), "");
    for (; files->path; files++) {
        if (!sp_cache_make_hold(sp_format("%s/%s", folder, files->path), files->data, files->size, error)) {
            return NULL;
        }
    }
    return folder;
}

// Empty if the file cannot be read.
static struct sp_key checksum_of(const char * path) {
    struct sp_key key = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t room = file >= 0 && fstat(file, &status) == 0 ? (size_t) status.st_size + 1 : 0; // no mapping is empty
    void * bytes = room ? mmap(NULL, room, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0) : MAP_FAILED;
    if (bytes != MAP_FAILED) {
        key = sp_key_of(bytes, room - 1);
        munmap(bytes, room);
    }
    if (file >= 0) {
        close(file);
    }
    return key;
}

// The sum is a name, so that two runs which publish different bytes at once both leave a file that holds.
bool sp_cache_publish(const char * draft, const char * path, struct sp_error * error) {
    return sp_file_write(sp_format("%s.%s", path, checksum_of(draft).text), "", 0, error) &&
           sp_file_publish(draft, path, error);
}

bool sp_cache_holds(const char * path) {
    struct sp_key sum = checksum_of(path);
    bool holds = *sum.text && sp_file_exists(sp_format("%s.%s", path, sum.text));
    if (!holds && *sum.text) {
        unlink(path);
    }
    return holds;
}

void sp_cache_keep(const char * path, const char * text) {
    char * draft = sp_file_draft(path);
    struct sp_error ignored = {0};
    if (!sp_file_write(draft, text, strlen(text), &ignored) || !sp_cache_publish(draft, path, &ignored)) {
        unlink(draft);
    }
}
