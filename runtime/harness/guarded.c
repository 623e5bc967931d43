#include "runtime/harness/guarded.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

// Each mapped block takes two of the 65,530 mappings that a process may have.
enum { PAGE = 4096, MAX_MAPPED = 1 << 14, SMALL_BLOCK = 1 << 16 };

// Found before the C library's own, unless the program defines them too.
#define INTERPOSE(symbol) __asm__(symbol) __attribute__((weak))
void * allocate(size_t size) INTERPOSE("malloc");
void * allocate_zeros(size_t count, size_t size) INTERPOSE("calloc");
void * allocate_aligned(size_t alignment, size_t size) INTERPOSE("aligned_alloc");
int allocate_into(void ** result, size_t alignment, size_t size) INTERPOSE("posix_memalign");
void * reallocate(void * memory, size_t size) INTERPOSE("realloc");
void release(void * memory) INTERPOSE("free");
size_t usable_size(void * memory) INTERPOSE("malloc_usable_size");

void * libc_malloc(size_t size) __asm__("__libc_malloc");
void * libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void * libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void * libc_realloc(void * memory, size_t size) __asm__("__libc_realloc");
void libc_free(void * memory) __asm__("__libc_free");

// Addresses are never used twice, so the blocks stay in order and come zeroed.
static struct {
    pthread_mutex_t lock;
    uintptr_t start;
    _Atomic uintptr_t next;
    struct sp_guarded_block * blocks;
    _Atomic size_t count, n_mapped;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

void sp_guarded_open(void * space, struct sp_guarded_block * blocks) {
    heap.next = heap.start = (uintptr_t) space;
    heap.blocks = blocks;
}

const struct sp_guarded_block * sp_guarded_find(uintptr_t address) {
    if (address < heap.start || address >= heap.next) {
        return NULL;
    }
    size_t low = 0;
    for (size_t high = heap.count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        *(address < heap.blocks[middle].end_of_guard ? &high : &low) =
            middle + (address >= heap.blocks[middle].end_of_guard);
    }
    return &heap.blocks[low];
}

size_t sp_guarded_number(const struct sp_guarded_block * block) {
    return (size_t) (block - heap.blocks);
}

static size_t in_pages(size_t size) {
    return (size + PAGE - 1) / PAGE * PAGE;
}

// NULL if it is for the C library.
static void * allocate_guarded(size_t size, size_t alignment) {
    struct sp_guard guard = sp_host_guard(size);
    if (!guard.bytes || !heap.blocks || size > SP_GUARDED_HEAP_BYTES || alignment > PAGE ||
        alignment & (alignment - 1)) {
        return NULL;
    }
    alignment = alignment > guard.alignment ? alignment : guard.alignment;
    pthread_mutex_lock(&heap.lock);
    uintptr_t end = heap.next + in_pages(size), end_of_guard = end + in_pages(guard.bytes),
              start = (end - size) / alignment * alignment;
    bool fits = heap.count < SP_MAX_GUARDED_BLOCKS && heap.n_mapped < MAX_MAPPED &&
                end_of_guard - heap.start <= SP_GUARDED_HEAP_BYTES &&
                mprotect((void *) heap.next, in_pages(size), PROT_READ | PROT_WRITE) == 0;
    if (fits) {
        heap.blocks[heap.count] = (struct sp_guarded_block) {start, size, end_of_guard};
        heap.count++;
        heap.n_mapped++;
        heap.next = end_of_guard;
    }
    pthread_mutex_unlock(&heap.lock);
    return fits ? (void *) start : NULL;
}

void * allocate(size_t size) {
    void * memory = allocate_guarded(size, 1);
    return memory ? memory : libc_malloc(size);
}

void * allocate_zeros(size_t count, size_t size) {
    size_t total = 0;
    void * memory = allocate_guarded(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, 1);
    return memory ? memory : libc_calloc(count, size);
}

void * allocate_aligned(size_t alignment, size_t size) {
    void * memory = allocate_guarded(size, alignment);
    return memory ? memory : libc_memalign(alignment, size);
}

int allocate_into(void ** result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) {
        return EINVAL;
    }
    void * memory = allocate_aligned(alignment, size);
    *result = memory ? memory : *result;
    return memory ? 0 : ENOMEM;
}

size_t usable_size(void * memory) {
    static __typeof__(&usable_size) _Atomic real;
    const struct sp_guarded_block * block = sp_guarded_find((uintptr_t) memory);
    if (!real) {
        real = dlsym(RTLD_NEXT, "malloc_usable_size");
    }
    return block ? block->size : real(memory);
}

// A run is short, so a few small blocks are not worth a system call.
void release(void * memory) {
    const struct sp_guarded_block * block = sp_guarded_find((uintptr_t) memory);
    if (!block) {
        libc_free(memory);
    } else if (block->size > SMALL_BLOCK || heap.n_mapped > MAX_MAPPED / 4) {
        // A new mapping would not merge with its neighbours, whose flags differ.
        void * pages = (void *) (block->start / PAGE * PAGE);
        madvise(pages, in_pages(block->size), MADV_DONTNEED);
        mprotect(pages, in_pages(block->size), PROT_NONE);
        heap.n_mapped--;
    }
}

void * reallocate(void * memory, size_t size) {
    void * moved = size || !memory ? allocate_guarded(size, 1) : NULL;
    if (!moved && !sp_guarded_find((uintptr_t) memory)) {
        return libc_realloc(memory, size);
    }
    moved = moved || !size ? moved : libc_malloc(size);
    if (moved && memory) {
        memcpy(moved, memory, usable_size(memory) < size ? usable_size(memory) : size);
    }
    if (moved || !size) {
        release(memory);
    }
    return moved;
}
