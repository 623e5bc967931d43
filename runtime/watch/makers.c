#include "runtime/watch/makers.h"

#include "base/process.h"
#include "base/redact.h"
#include "runtime/settings/tally.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { N_MAKERS = 1 << 18, TENSOR_SPACING = 256 };

// Threads may race on a slot. A reader then gets a wrong frame in a report, never a bad pointer.
static struct {
    const void * _Atomic tensor, *_Atomic caller;
    const char * _Atomic function;
} makers[N_MAKERS];

// Neighbours stay neighbours, for the cache. The high bits keep apart the heaps of threads, which are aligned alike.
static size_t slot_of(const void * tensor) {
    uintptr_t place = (uintptr_t) tensor / TENSOR_SPACING;
    return (place + place / N_MAKERS * 162013) % N_MAKERS;
}

void sp_maker_note(struct sp_maker maker) {
    size_t slot = slot_of(maker.tensor);
    __c11_atomic_store(&makers[slot].tensor, maker.tensor, __ATOMIC_RELAXED);
    __c11_atomic_store(&makers[slot].function, maker.function, __ATOMIC_RELAXED);
    __c11_atomic_store(&makers[slot].caller, maker.caller, __ATOMIC_RELAXED);
}

struct sp_maker sp_maker_of(const void * tensor) {
    size_t slot = slot_of(tensor);
    struct sp_maker maker = {makers[slot].tensor, makers[slot].function, makers[slot].caller};
    return tensor && maker.tensor == tensor && maker.function ? maker : (struct sp_maker) {0};
}

// llvm-symbolizer answers with a function's name, and its place on the next line.
static char * symbolize(const char * symbolizer, const char * file, const char * address) {
    char * output = NULL;
    sp_process_run(
        SP_STRINGS("/usr/bin/env", "-u", "LD_PRELOAD", symbolizer, "--no-debuginfod", "--obj", file, address), NULL,
        &output);
    char * state = NULL;
    const char *function = strtok_r(output, "\n", &state), *place = strtok_r(NULL, "\n", &state);
    char * text = NULL;
    if (place && !sp_starts_with(function, "??")) {
        text = sp_ends_with(place, ":0:0") ? sp_format("%s+%s in %s", file, address, function)
                                           : sp_format("%s in %s", place, function);
    }
    free(output);
    return text;
}

char * sp_describe_caller(const void * caller, bool quick) {
    Dl_info symbol = {0};
    struct link_map * object = NULL;
    if (!dladdr1(caller, &symbol, (void **) &object, RTLD_DL_LINKMAP)) {
        return sp_format("%p", caller);
    }
    char * file = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
    char * address = sp_format("0x%zx", (size_t) ((uintptr_t) caller - 1 - object->l_addr));
    const char * symbolizer = quick ? NULL : getenv(SP_SYMBOLIZER_VARIABLE);
    char * text = symbolizer && file ? symbolize(symbolizer, file, address) : NULL;
    if (!text) {
        text = sp_format("%s+%s%s%s", file ? file : symbol.dli_fname, address, symbol.dli_sname ? " in " : "",
                         symbol.dli_sname ? symbol.dli_sname : "");
    }
    free(address);
    free(file);
    return text;
}

struct sp_strings sp_command_line(void) {
    struct sp_strings words = {0};
    FILE * file = fopen("/proc/self/cmdline", "re");
    char * word = NULL;
    for (size_t size = 0; file && getdelim(&word, &size, '\0', file) > 0;) {
        SP_PUSH(&words, sp_format("%s", word));
    }
    free(word);
    if (file) {
        fclose(file);
    }
    return sp_command_redact(&words);
}
