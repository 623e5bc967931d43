// How a harness that shapeproof builds with no tracing ends: of its signal, even if its own handler exits. It tells a
// lack of memory from a fault, and guards the allocations of the size that a trace saw overrun.
#include "runtime/harness/fatal.h"
#include "runtime/harness/guarded.h"
#include "runtime/settings/native.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((noreturn, weak)) void end_now(int status) __asm__("_exit");
__attribute__((noreturn, weak)) void end_now_in_c(int status) __asm__("_Exit");

static struct {
    size_t size, reach;
} overrun;

struct sp_guard sp_host_guard(size_t size) {
    size_t alignment = (size | 16) & -(size | 16); // so that the block ends where its guard starts
    return (struct sp_guard) {size == overrun.size ? overrun.reach : 0, alignment};
}

static void note_lack_of_memory(void) {
    if (errno == ENOMEM) {
        (void) write(STDERR_FILENO, SP_LACKS_MEMORY, sizeof SP_LACKS_MEMORY - 1);
    }
}

void sp_host_begin_dying(int signal, uintptr_t address) {
    (void) signal;
    (void) address;
}

void sp_host_survive(void) {}

void sp_host_die(int signal) {
    note_lack_of_memory();
    sp_fatal_raise(signal);
}

static void die_if_dying(void) {
    if (sp_fatal_signal()) {
        sp_host_die(sp_fatal_signal());
    }
}

void end_now(int status) {
    die_if_dying();
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

void end_now_in_c(int status) {
    end_now(status);
}

__attribute__((constructor(101))) static void start(void) {
    static const int signals[] = {SP_FATAL_SIGNALS};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sp_fatal_catch(signals[i]);
    }
    atexit(note_lack_of_memory);
    atexit(die_if_dying);
    at_quick_exit(die_if_dying);
    char * text = getenv(SP_OVERRUN_VARIABLE);
    void * space =
        text ? mmap(NULL, SP_GUARDED_HEAP_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
             : MAP_FAILED;
    if (space != MAP_FAILED) {
        sp_guarded_open(space, calloc(SP_MAX_GUARDED_BLOCKS, sizeof(struct sp_guarded_block)));
        overrun.size = strtoull(text, &text, 10);
        overrun.reach = strtoull(text, NULL, 10);
    }
}
