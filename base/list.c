#include "base/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void * sp_or_exit(void * memory) {
    if (!memory) {
        fputs("shapeproof: error: out of memory, or past `ulimit -v`\n", stderr);
        _Exit(2);
    }
    return memory;
}

void * sp_allocate(size_t count, size_t size) {
    return sp_or_exit(calloc(count ? count : 1, size));
}

void * sp_duplicate(const void * items, size_t count, size_t size) {
    void * copy = sp_allocate(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void * sp_grow(void * items, size_t count, size_t * capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 4;
    return sp_or_exit(reallocarray(items, *capacity, size));
}
