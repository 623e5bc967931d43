// The folder in which bitcode, objects and programs are kept, each under a key of all that went into it.
#pragma once

#include "analyzer/source/digest.h"
#include "base/embedded.h"

// $SHAPEPROOF_CACHE, else shapeproof/build in the user's cache folder. NULL on failure.
const char * sp_cache_folder(struct sp_error * error);
// The same, for a process that will use it. What sp_cache_path names is safe from eviction until the process ends.
const char * sp_cache_open(struct sp_error * error);
char * sp_cache_path(const char * cache, struct sp_key key, const char * suffix);
// Writes the file, unless it has these bytes already.
bool sp_cache_make_hold(const char * path, const char * data, size_t size, struct sp_error * error);
// The path of a file with this text, or NULL.
char * sp_cache_store_text(const char * cache, const char * text, const char * suffix, struct sp_error * error);
// Of the embedded files whose paths start with `prefix`.
struct sp_key sp_key_of_embedded(const struct sp_embedded * files, const char * prefix);
// A folder that holds the files, or NULL.
char * sp_cache_unpack(const char * cache, const struct sp_embedded * files, struct sp_error * error);

// Gives a finished file its name, with a checksum beside it.
bool sp_cache_publish(const char * draft, const char * path, struct sp_error * error);
// Whether a published file is there and undamaged. One that is damaged is deleted.
bool sp_cache_holds(const char * path);
// Publishes a text. What cannot be kept costs only time.
void sp_cache_keep(const char * path, const char * text);
