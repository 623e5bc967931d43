// Files and paths.
#pragma once

#include "base/text.h"

// The contents with a NUL added, or NULL with errno set. `size` may be NULL.
char * sp_file_read(const char * path, size_t * size);
// Readers see all of the file or none of it.
bool sp_file_write(const char * path, const void * data, size_t size, struct sp_error * error);
// A name beside `path` that no other thread or process uses, to be passed to sp_file_publish.
char * sp_file_draft(const char * path);
bool sp_file_publish(const char * draft, const char * path, struct sp_error * error);
bool sp_file_exists(const char * path);
bool sp_directory_make(const char * path, struct sp_error * error);

// `path` taken from `directory`, with links and dots resolved if it exists.
char * sp_path_resolve(const char * directory, const char * path);
// The same for an absolute path, as far as it exists.
char * sp_path_resolve_absent(const char * path);
char * sp_path_parent(const char * path);
// The rest of `path` if it lies under `directory`, else NULL.
const char * sp_path_under(const char * path, const char * directory);
// The same, but all of `path` if it lies elsewhere.
const char * sp_path_shorten(const char * path, const char * directory);
