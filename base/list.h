// Allocation that cannot fail, and growable arrays.
// A check is one short process: what lives as long as the check does is left for the exit to free.
#pragma once

#include <stdlib.h>

void * sp_allocate(size_t count, size_t size); // zeroed
void * sp_or_exit(void * memory);
void * sp_duplicate(const void * items, size_t count, size_t size);
void * sp_grow(void * items, size_t count, size_t * capacity, size_t size);

#define SP_COUNT(array) (sizeof(array) / sizeof *(array))

#define SP_LIST(type)                                                                                                  \
    {                                                                                                                  \
        __typeof__(type) * items;                                                                                      \
        size_t count, capacity;                                                                                        \
    }

#define SP_SORT(list, compare)                                                                                         \
    ((list)->count ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare) : (void) 0)

#define SP_PUSH(list, ...)                                                                                             \
    ((list)->items = sp_grow((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),                  \
     (list)->items[(list)->count] = (__VA_ARGS__), (void) (list)->count++)

#define SP_PUSH_ALL(list, more)                                                                                        \
    for (size_t pushed = 0; pushed < (more)->count; pushed++)                                                          \
    SP_PUSH(list, (more)->items[pushed])
