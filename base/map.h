// A hash table from non-zero 64-bit keys to pointers.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sp_map {
    struct sp_map_entry * entries;
    size_t count, capacity;
};

void * sp_map_get(const struct sp_map * map, uint64_t key);
void sp_map_put(struct sp_map * map, uint64_t key, void * value);
void sp_map_clear(struct sp_map * map);
