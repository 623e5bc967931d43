// sp_reserve for shapeproof itself. The tracer has its own.
#include "term/term.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HEADER_BYTES = 64 }; // which hold the size

void * sp_reserve(size_t count, size_t size) {
    size_t bytes = HEADER_BYTES + count * size;
    size_t * memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        fprintf(stderr, "shapeproof: error: cannot reserve %zu MiB of address space; " SP_RESERVE_ADVICE "\n",
                bytes >> 20);
        _Exit(2);
    }
    madvise(memory, bytes, MADV_NOHUGEPAGE); // it is touched sparsely
    *memory = bytes;
    return (char *) memory + HEADER_BYTES;
}

void sp_release(void * memory) {
    size_t * header = (size_t *) ((char *) memory - HEADER_BYTES);
    munmap(header, *header);
}

void sp_terms_release(struct sp_terms * terms) {
    sp_release(terms->nodes);
    sp_release(terms->addends);
    sp_release(terms->buckets);
}
