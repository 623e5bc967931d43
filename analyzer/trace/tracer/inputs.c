// All of it goes straight to the shared record, so that what a harness does in a child process counts too.
#include "analyzer/trace/tracer/inputs.h"

#include "analyzer/instrument/ledger.h"

#include <dlfcn.h>
#include <string.h>

extern char marks_start[] __asm__("__start_" SP_MARKS_SECTION);
extern char marks_end[] __asm__("__stop_" SP_MARKS_SECTION);

ptrdiff_t sp_hook_marks_shift;

static struct sp_inputs * inputs;

static struct reader {
    const char * name;
    char kind;
    unsigned argument;
    const void * address;
} readers[] = {
    {"getenv", SP_INPUT_VARIABLE, 0, NULL},
    {"secure_getenv", SP_INPUT_VARIABLE, 0, NULL},
    {"fopen", SP_INPUT_FILE, 0, NULL},
    {"fopen64", SP_INPUT_FILE, 0, NULL},
    {"freopen", SP_INPUT_FILE, 0, NULL},
    {"open", SP_INPUT_FILE, 0, NULL},
    {"open64", SP_INPUT_FILE, 0, NULL},
    {"access", SP_INPUT_FILE, 0, NULL},
    {"stat", SP_INPUT_FILE, 0, NULL},
    {"stat64", SP_INPUT_FILE, 0, NULL},
    {"opendir", SP_INPUT_FILE, 0, NULL},
    {"ggml_fopen", SP_INPUT_FILE, 0, NULL},
    {"gguf_init_from_file", SP_INPUT_FILE, 0, NULL},
    {"_ZNSt12__basic_fileIcE4openEPKcSt13_Ios_Openmodei", SP_INPUT_FILE, 1, NULL},
    {"_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode", SP_INPUT_FILE, 1, NULL},
    {"openat", SP_INPUT_UNKNOWN, 0, NULL},
    {"dlopen", SP_INPUT_UNKNOWN, 0, NULL},
    {"chdir", SP_INPUT_UNKNOWN, 0, NULL},
    {"system", SP_INPUT_UNKNOWN, 0, NULL},
    {"popen", SP_INPUT_UNKNOWN, 0, NULL},
    {"posix_spawn", SP_INPUT_UNKNOWN, 0, NULL},
    {"posix_spawnp", SP_INPUT_UNKNOWN, 0, NULL},
    {"execv", SP_INPUT_UNKNOWN, 0, NULL},
    {"execve", SP_INPUT_UNKNOWN, 0, NULL},
    {"execvp", SP_INPUT_UNKNOWN, 0, NULL},
    {"execl", SP_INPUT_UNKNOWN, 0, NULL},
    {"execlp", SP_INPUT_UNKNOWN, 0, NULL},
};

enum { N_READERS = sizeof readers / sizeof *readers, N_SLOTS = 1021 };

static bool may_read[N_SLOTS]; // by address, so that other calls need no search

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
    for (size_t i = 0; i < N_READERS; i++) {
        readers[i].address = dlsym(RTLD_DEFAULT, readers[i].name);
        may_read[(uintptr_t) readers[i].address % N_SLOTS] = true;
    }
    dlerror();
}

static void note(char kind, const char * name) {
    uint32_t size = (uint32_t) strnlen(name, SP_MAX_INPUT_TEXT) + 2;
    for (const char * known = inputs->text; *known; known += strlen(known) + 1) {
        if (*known == kind && strcmp(known + 1, name) == 0) {
            return;
        }
    }
    uint32_t at = inputs->is_incomplete ? 0 : __atomic_fetch_add(&inputs->size, size, __ATOMIC_RELAXED);
    inputs->is_incomplete |= at + size >= SP_MAX_INPUT_TEXT;
    if (!inputs->is_incomplete) {
        memcpy(inputs->text + at + 1, name, size - 1);
        inputs->text[at] = kind;
    }
}

void sp_inputs_note_call(const void * callee) {
    for (size_t i = 0; callee && may_read[(uintptr_t) callee % N_SLOTS] && i < N_READERS; i++) {
        const char * name = (const char *) sp_hook_values[readers[i].argument];
        if (readers[i].address != callee) {
            continue;
        }
        // Threads share the slots of the arguments.
        if (readers[i].kind == SP_INPUT_UNKNOWN || sp_tracer.threaded) {
            inputs->is_incomplete = true;
        } else if (name) {
            note(readers[i].kind, name);
        }
    }
}
