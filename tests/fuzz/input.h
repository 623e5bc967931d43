// What the targets of libFuzzer share.
#pragma once

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void) 0 : (fputs("not so: " #condition "\n", stderr), abort()))

int LLVMFuzzerTestOneInput(const uint8_t * data, size_t size);

// The same path each time.
static inline const char * file_with(const uint8_t * data, size_t size) {
    static int file;
    static const char * path;
    if (!path) {
        file = memfd_create("input", 0);
        path = sp_format("/proc/self/fd/%d", file);
    }
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t) size);
    return path;
}
