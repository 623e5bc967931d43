#include "tracer/zone.h"

#include "runtime/harness/guarded.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096 };
#define MARGIN (1ULL << 39)

uintptr_t sp_zone;
static uintptr_t next;

static struct sp_record * map_record(uintptr_t address) {
    void * shared = mmap((void *) address, sizeof(struct sp_record), PROT_READ | PROT_WRITE,
                         MAP_SHARED | (address ? MAP_FIXED : 0), SP_RECORD_DESCRIPTOR, 0);
    if (shared == MAP_FAILED) {
        fputs("this program is instrumented; only shapeproof can run it\n", stderr);
        _exit(2);
    }
    return shared;
}

static struct sp_record * shared;

__attribute__((noreturn)) static void give_up(void) {
    static const char message[] = "a trace cannot reserve its address space; " SP_RESERVE_ADVICE;
    shared = shared ? shared : map_record(0);
    memcpy(shared->text + 1, message, sizeof message);
    shared->message = 1;
    shared->outcome = SP_OUTCOME_ERROR;
    _exit(0);
}

// An unmapped page follows.
static uintptr_t take(size_t size) {
    uintptr_t start = next;
    next += (size / PAGE + 2) * PAGE;
    if (next > sp_zone + SP_ZONE_BYTES - MARGIN) {
        give_up();
    }
    return start;
}

void * sp_reserve(size_t count, size_t size) {
    void * memory = (void *) take(count * size);
    if (mprotect(memory, count * size, PROT_READ | PROT_WRITE) != 0) {
        give_up();
    }
    return memory;
}

struct sp_record * sp_zone_open(void) {
    void * zone = mmap(NULL, SP_ZONE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zone == MAP_FAILED) {
        give_up();
    }
    madvise(zone, SP_ZONE_BYTES, MADV_NOHUGEPAGE); // huge pages would make every fork clear megabytes
    sp_zone = (uintptr_t) zone;
    next = sp_zone + MARGIN;
    void * heap = (void *) take(SP_GUARDED_HEAP_BYTES + MARGIN);
    shared = map_record(take(sizeof *shared));
    close(SP_RECORD_DESCRIPTOR);
    sp_guarded_open(heap, sp_reserve(SP_MAX_GUARDED_BLOCKS, sizeof(struct sp_guarded_block)));
    return shared;
}
