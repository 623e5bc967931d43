// sp_reserve for shapeproof itself. The tracer has its own.
#include "term/term.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void * sp_reserve(size_t count, size_t size) {
    void * memory =
        mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        fprintf(stderr, "shapeproof: error: cannot reserve %zu MiB of address space; " SP_RESERVE_ADVICE "\n",
                count * size >> 20);
        _Exit(2);
    }
    madvise(memory, count * size, MADV_NOHUGEPAGE); // it is touched sparsely
    return memory;
}
