#include "base/output.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, START_BYTES = 256 };

// Unlike realpath, it follows a link to a file that is not there yet, and stops at a descriptor's link in /proc.
static const char * follow_links(const char * path) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[PATH_MAX] = "";
        const char * folder = sp_path_resolve(".", sp_path_parent(path));
        path = sp_format("%s/%s", folder, basename(path));
        if (sp_path_under(folder, "/proc") || readlink(path, target, sizeof target - 1) < 0) {
            break;
        }
        path = *target == '/' ? sp_format("%s", target) : sp_format("%s/%s", folder, target);
    }
    return path;
}

bool sp_output_is_stream(const char * path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
           (!S_ISREG(status.st_mode) || sp_path_under(follow_links(path), "/proc"));
}

static bool refuse(const char * path, struct sp_error * error) {
    return sp_fail(error, "cannot write %s: %s", path, strerror(errno));
}

// Opened anew, a redirected /dev/stdout would have a position of its own, and the report would overwrite it.
int sp_output_open(const char * path, struct sp_error * error) {
    const char * own = sp_path_under(follow_links(path), sp_path_resolve("/", "/proc/self/fd"));
    int file = own ? fcntl((int) strtol(own, NULL, 10), F_DUPFD_CLOEXEC, 0)
                   : open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_CLOEXEC, 0666);
    if (file < 0) {
        refuse(path, error);
    }
    return file;
}

bool sp_output_check(struct sp_output output, struct sp_error * error) {
    if (sp_output_is_stream(output.path)) {
        return access(output.path, W_OK) == 0 || refuse(output.path, error);
    }
    char start[START_BYTES + 1] = "";
    int file = open(output.path, O_RDWR | O_CLOEXEC);
    if (file < 0 && errno != ENOENT) {
        return refuse(output.path, error);
    }
    bool is_own = file < 0 || read(file, start, START_BYTES) == 0 || fnmatch(output.start, start, 0) == 0;
    if (file >= 0) {
        close(file);
    }
    if (!is_own) {
        return sp_fail(error, "%s exists and is no %s; choose another name", output.path, output.kind);
    }
    return access(sp_path_parent(follow_links(output.path)), W_OK | X_OK) == 0 || refuse(output.path, error);
}

bool sp_output_write(struct sp_output output, const void * data, size_t size, struct sp_error * error) {
    if (!sp_output_check(output, error)) {
        return false;
    }
    const char *path = follow_links(output.path), *draft = sp_output_is_stream(path) ? NULL : sp_file_draft(path);
    int descriptor =
        draft ? open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : sp_output_open(output.path, error);
    struct stat old;
    if (descriptor >= 0 && draft && stat(path, &old) == 0) {
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    FILE * file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    bool written =
        file && fwrite(data, 1, size, file) == size && fflush(file) == 0 && (!draft || fsync(descriptor) == 0);
    written =
        (file && fclose(file) == 0 && written && (!draft || rename(draft, path) == 0)) || refuse(output.path, error);
    if (draft) {
        unlink(draft);
    }
    return written;
}

// The folder stands for the file, which each writer replaces.
int sp_output_lock(const char * path) {
    int folder = open(sp_path_parent(follow_links(path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR) {
    }
    return folder;
}
