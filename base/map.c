#include "base/map.h"

#include "base/list.h"

#include <assert.h>
#include <stdlib.h>

struct sp_map_entry {
    uint64_t key;
    void * value;
};

static struct sp_map_entry * find(const struct sp_map * map, uint64_t key) {
    size_t index = (key * 0x9E3779B97F4A7C15U) >> 32;
    for (;; index++) {
        struct sp_map_entry * entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key) {
            return entry;
        }
    }
}

void * sp_map_get(const struct sp_map * map, uint64_t key) {
    return map->capacity ? find(map, key)->value : NULL;
}

void sp_map_put(struct sp_map * map, uint64_t key, void * value) {
    assert(key);
    if (2 * map->count >= map->capacity) {
        struct sp_map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 64;
        map->entries = sp_allocate(map->capacity, sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].key) {
                *find(map, old.entries[i].key) = old.entries[i];
            }
        }
        free(old.entries);
    }
    struct sp_map_entry * entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct sp_map_entry) {key, value};
}

void sp_map_clear(struct sp_map * map) {
    free(map->entries);
    *map = (struct sp_map) {0};
}
