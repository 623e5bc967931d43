#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

char * sp_file_read(const char * path, size_t * size) {
    FILE * file = fopen(path, "rbe");
    if (!file) {
        return NULL;
    }
    struct stat status;
    char * data = NULL;
    if (fstat(fileno(file), &status) == 0) {
        data = sp_allocate((size_t) status.st_size + 1, 1);
        size_t length = fread(data, 1, (size_t) status.st_size, file);
        if (ferror(file)) {
            free(data);
            data = NULL;
        } else if (size) {
            *size = length;
        }
    }
    fclose(file);
    return data;
}

char * sp_file_draft(const char * path) {
    struct timespec now = {0}; // two containers that share a cache have the same process ids
    clock_gettime(CLOCK_REALTIME, &now);
    return sp_format("%s.%d.%ld.draft", path, gettid(), now.tv_nsec);
}

bool sp_file_publish(const char * draft, const char * path, struct sp_error * error) {
    return rename(draft, path) == 0 || sp_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool sp_file_write(const char * path, const void * data, size_t size, struct sp_error * error) {
    char * draft = sp_file_draft(path);
    FILE * file = fopen(draft, "wbe");
    bool written = file && fwrite(data, 1, size, file) == size;
    written = file && fclose(file) == 0 && written;
    written =
        written ? sp_file_publish(draft, path, error) : sp_fail(error, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
    free(draft);
    return written;
}

bool sp_file_exists(const char * path) {
    return access(path, F_OK) == 0;
}

bool sp_directory_make(const char * path, struct sp_error * error) {
    if (sp_file_exists(path)) {
        return true;
    }
    char * parent = sp_path_parent(path);
    bool made = sp_directory_make(parent, error) && (mkdir(path, 0777) == 0 || errno == EEXIST);
    free(parent);
    return made || sp_fail(error, "cannot create %s: %s", path, strerror(errno));
}

char * sp_path_resolve(const char * directory, const char * path) {
    char * joined = path[0] == '/' ? sp_format("%s", path) : sp_format("%s/%s", directory, path);
    char * real = realpath(joined, NULL);
    if (!real) {
        return joined;
    }
    free(joined);
    return real;
}

char * sp_path_parent(const char * path) {
    const char * slash = strrchr(path, '/');
    return slash ? sp_format("%.*s", slash == path ? 1 : (int) (slash - path), path) : sp_format(".");
}

const char * sp_path_under(const char * path, const char * directory) {
    bool under = directory && sp_starts_with(path, directory) && path[strlen(directory)] == '/';
    return under ? path + strlen(directory) + 1 : NULL;
}

const char * sp_path_shorten(const char * path, const char * directory) {
    const char * rest = sp_path_under(path, directory);
    return rest ? rest : path;
}

char * sp_path_resolve_absent(const char * path) {
    char * real = realpath(path, NULL);
    if (real || !strchr(path + 1, '/')) {
        return real ? real : sp_format("%s", path);
    }
    char *parent = sp_path_parent(path), *folder = sp_path_resolve_absent(parent),
         *whole = sp_format("%s/%s", folder, basename(path));
    free(parent);
    free(folder);
    return whole;
}
