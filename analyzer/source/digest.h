// Content keys.
#pragma once

#include "base/text.h"

#include <llvm-c/blake3.h>

enum { SP_KEY_DIGITS = 32 };

struct sp_key {
    char text[SP_KEY_DIGITS + 1];
};

struct sp_digest {
    llvm_blake3_hasher hasher;
};

void sp_digest_start(struct sp_digest * digest);
void sp_digest_bytes(struct sp_digest * digest, const void * data, size_t size);
void sp_digest_text(struct sp_digest * digest, const char * text); // may be NULL
void sp_digest_strings(struct sp_digest * digest, const struct sp_strings * list);
struct sp_key sp_digest_key(const struct sp_digest * digest);
struct sp_key sp_key_of(const void * data, size_t size);
// As the key of a struct sp_map.
uint64_t sp_number_of(const char * text);

// Of a file's bytes, or of what else is there, if anything; remembered for the rest of the run.
struct sp_key sp_key_of_path(const char * path);
struct sp_key sp_key_of_listing(const char * folder);
// Whether a file was written to after sp_key_of_path read it.
bool sp_path_changed(const char * path);
