// All of it goes straight to the shared record, so that what a harness does in a child process counts too.
#include "tracer/inputs.h"

#include "tracer/abi/ledger.h"

#include <dlfcn.h>
#include <string.h>

extern char marks_start[] __asm__("__start_" SP_MARKS_SECTION);
extern char marks_end[] __asm__("__stop_" SP_MARKS_SECTION);

ptrdiff_t sp_hook_marks_shift;

static struct sp_inputs * inputs;

// Found before the C library's own, unless the program defines them too.
__attribute__((weak)) char * read_variable(const char * name) __asm__("getenv");
__attribute__((weak)) char * read_variable_securely(const char * name) __asm__("secure_getenv");

void sp_inputs_init(struct sp_record * shared) {
    inputs = &shared->inputs;
    size_t n_marks = (uintptr_t) marks_end - (uintptr_t) marks_start;
    if (n_marks > SP_MAX_MARKS) {
        inputs->is_incomplete = true;
    } else {
        sp_hook_marks_shift = (ptrdiff_t) ((uintptr_t) inputs->marks - (uintptr_t) marks_start);
        for (size_t i = 0; i < n_marks; i++) {
            if (marks_start[i]) { // a constructor that came before the tracer's
                inputs->marks[i] = 1;
            }
        }
    }
}

static void note(const char * name) {
    uint32_t size = (uint32_t) strnlen(name, SP_MAX_INPUT_TEXT) + 2;
    for (const char * known = inputs->text; *known; known += strlen(known) + 1) {
        if (strcmp(known + 1, name) == 0) {
            return;
        }
    }
    uint32_t at = inputs->is_incomplete ? 0 : __atomic_fetch_add(&inputs->size, size, __ATOMIC_RELAXED);
    inputs->is_incomplete |= at + size >= SP_MAX_INPUT_TEXT;
    if (!inputs->is_incomplete) {
        memcpy(inputs->text + at + 1, name, size - 1);
        inputs->text[at] = SP_INPUT_VARIABLE;
    }
}

char * read_variable(const char * name) {
    static char * (*_Atomic real)(const char * name);
    if (!real) {
        real = dlsym(RTLD_NEXT, "getenv");
    }
    if (inputs) {
        note(name);
    }
    return real(name);
}

char * read_variable_securely(const char * name) {
    return read_variable(name);
}
