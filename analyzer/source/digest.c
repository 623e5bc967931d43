#include "analyzer/source/digest.h"

#include "base/file.h"
#include "base/map.h"
#include "base/random.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct known_path {
    struct sp_key key;
    struct stat status;
};

void sp_digest_start(struct sp_digest * digest) {
    llvm_blake3_hasher_init(&digest->hasher);
}

void sp_digest_bytes(struct sp_digest * digest, const void * data, size_t size) {
    llvm_blake3_hasher_update(&digest->hasher, &size, sizeof size);
    llvm_blake3_hasher_update(&digest->hasher, data, size);
}

void sp_digest_text(struct sp_digest * digest, const char * text) {
    sp_digest_bytes(digest, text ? text : "", text ? strlen(text) + 1 : 0);
}

void sp_digest_strings(struct sp_digest * digest, const struct sp_strings * list) {
    for (size_t i = 0; i < list->count; i++) {
        sp_digest_text(digest, list->items[i]);
    }
    sp_digest_text(digest, NULL);
}

struct sp_key sp_digest_key(const struct sp_digest * digest) {
    unsigned long long words[2];
    llvm_blake3_hasher_finalize(&digest->hasher, (uint8_t *) words, sizeof words);
    struct sp_key key;
    snprintf(key.text, sizeof key.text, "%016llx%016llx", words[0], words[1]);
    return key;
}

struct sp_key sp_key_of(const void * data, size_t size) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_bytes(&digest, data, size);
    return sp_digest_key(&digest);
}

// A warm check asks this of each header for each unit, and BLAKE3 is slow to start.
uint64_t sp_number_of(const char * text) {
    uint64_t number = 0;
    for (size_t left = strlen(text), size; left; left -= size, text += size) {
        uint64_t word = 0;
        size = left < sizeof word ? left : sizeof word;
        memcpy(&word, text, size);
        word ^= number;
        number = sp_random(&word);
    }
    return number | 1;
}

static struct known_path read_path(const char * path) {
    struct known_path known = {0};
    struct sp_digest digest;
    sp_digest_start(&digest);
    if (stat(path, &known.status) != 0 || !S_ISREG(known.status.st_mode)) {
        sp_digest_bytes(&digest, &(mode_t) {known.status.st_mode & S_IFMT}, sizeof(mode_t));
        sp_digest_text(&digest, NULL);
    } else {
        size_t size = 0;
        char * data = sp_file_read(path, &size);
        sp_digest_bytes(&digest, data ? data : "", data ? size + 1 : 0);
        free(data);
    }
    known.key = sp_digest_key(&digest);
    return known;
}

static const struct known_path * look_up(const char * path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct sp_map paths;
    uint64_t name = sp_number_of(path);
    pthread_mutex_lock(&lock);
    struct known_path * known = sp_map_get(&paths, name);
    if (!known) {
        known = sp_allocate(1, sizeof *known);
        *known = read_path(path);
        sp_map_put(&paths, name, known);
    }
    pthread_mutex_unlock(&lock);
    return known;
}

struct sp_key sp_key_of_path(const char * path) {
    return look_up(path)->key;
}

bool sp_path_changed(const char * path) {
    const struct known_path * known = look_up(path);
    return S_ISREG(known->status.st_mode) && !sp_equal(read_path(path).key.text, known->key.text);
}

struct sp_key sp_key_of_listing(const char * folder) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    struct dirent ** entries = NULL;
    for (int i = scandir(folder, &entries, NULL, alphasort); i-- > 0;) {
        sp_digest_text(&digest, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *) entries);
    return sp_digest_key(&digest);
}
