#include "analyzer/source/edits.h"

#include "analyzer/source/digest.h"
#include "base/file.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct output {
    char * text; // NULL on failure
    size_t size;
};

static struct output git(struct sp_repository repository, const struct sp_strings * words, struct sp_error * error) {
    struct sp_strings command = {0};
    sp_strings_extend(&command, SP_STRINGS("git", "--no-optional-locks"));
    sp_strings_extend(&command, words);
    const struct sp_descriptor streams[] = {{memfd_create("output", MFD_CLOEXEC), STDOUT_FILENO},
                                            {memfd_create("errors", MFD_CLOEXEC), STDERR_FILENO}};
    pid_t process = sp_process_start(&(struct sp_command) {&command, repository.is_current ? NULL : SP_GIT_VARIABLES,
                                                           repository.top, streams, SP_COUNT(streams), false},
                                     error);
    bool done = process >= 0 && sp_process_wait(process) == 0;
    struct output output = {0};
    output.text = sp_file_read(sp_format("/proc/self/fd/%d", streams[!done].ours), &output.size);
    if (!done || !output.text) {
        sp_fail(error, "--changed: git %s failed in %s: %.*s", words->items[0], repository.top,
                output.text ? (int) strcspn(output.text, "\n") : 0, output.text ? output.text : "");
        output = (struct output) {0};
    }
    close(streams[0].ours);
    close(streams[1].ours);
    return output;
}

static const char * git_line(struct sp_repository repository, const struct sp_strings * words,
                             struct sp_error * error) {
    struct output output = git(repository, words, error);
    return output.size ? sp_format("%.*s", (int) output.size - 1, output.text) : NULL;
}

static struct sp_strings git_paths(struct sp_repository repository, const struct sp_strings * words,
                                   struct sp_error * error) {
    struct output output = git(repository, words, error);
    struct sp_strings paths = {0};
    for (size_t at = 0; at < output.size; at += strlen(output.text + at) + 1) {
        SP_PUSH(&paths, sp_format("%s/%s", repository.top, output.text + at));
    }
    return paths;
}

static const char * find_base(struct sp_repository repository, const char * revision, struct sp_error * error) {
    if (!sp_equal(revision, "HEAD")) {
        struct sp_error problem = {0};
        const char * base =
            git_line(repository, SP_STRINGS("merge-base", "--end-of-options", revision, "HEAD"), &problem);
        if (!base) {
            sp_fail(error, "%s; %s must be a commit that shares history with HEAD, which a shallow clone may lack",
                    problem.message, revision);
        }
        return base;
    }
    // Before the first commit, everything is new.
    const char * head = git_line(repository, SP_STRINGS("rev-parse", "--verify", "HEAD"), &(struct sp_error) {0});
    return head ? head : git_line(repository, SP_STRINGS("hash-object", "-t", "tree", "/dev/null"), error);
}

// The commit that `parent` had for it. NULL if the path is no submodule, or that commit is not at hand.
static const char * submodule_base(struct sp_repository parent, const char * path) {
    struct sp_error ignored = {0};
    const char * commit = sp_file_exists(sp_format("%s/.git", path))
                              ? git_line(parent,
                                         SP_STRINGS("rev-parse", "--verify",
                                                    sp_format("%s:%s", parent.base, sp_path_under(path, parent.top))),
                                         &ignored)
                              : NULL;
    return commit ? git_line((struct sp_repository) {.top = path},
                             SP_STRINGS("rev-parse", "--verify", sp_format("%s^{commit}", commit)), &ignored)
                  : NULL;
}

static void add_changes(struct sp_edits * edits, struct sp_repository repository, struct sp_error * error) {
    SP_PUSH(&edits->repositories, repository);
    struct sp_strings changed = git_paths(
        repository,
        SP_STRINGS("diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", repository.base, "--"),
        error);
    for (size_t i = 0; i < changed.count; i++) {
        const char * base = submodule_base(repository, changed.items[i]);
        if (base) {
            add_changes(edits, (struct sp_repository) {changed.items[i], base, false}, error);
        } else {
            SP_PUSH(&edits->files, sp_path_resolve_absent(changed.items[i]));
        }
    }
    struct sp_strings untracked =
        git_paths(repository, SP_STRINGS("ls-files", "--others", "--exclude-standard", "-z"), error);
    sp_strings_extend(&edits->untracked, &untracked);
}

static bool add_repository(struct sp_edits * edits, struct sp_repository repository, const char * revision,
                           struct sp_error * error) {
    repository.base = find_base(repository, revision, error);
    if (!repository.base) {
        return false;
    }
    add_changes(edits, repository, error);
    struct sp_strings tracked = git_paths(repository, SP_STRINGS("ls-files", "--recurse-submodules", "-z"), error);
    for (size_t i = 0; i < tracked.count; i++) {
        sp_map_put(&edits->tracked, sp_number_of(tracked.items[i]), edits);
    }
    return !error->message;
}

static struct sp_repository repository_of(const char * folder, bool is_current, struct sp_error * error) {
    return (struct sp_repository) {
        git_line((struct sp_repository) {folder, NULL, is_current}, SP_STRINGS("rev-parse", "--show-toplevel"), error),
        NULL, is_current};
}

bool sp_edits_read(const char * folder, const char * revision, struct sp_edits * edits, struct sp_error * error) {
    struct sp_error problem = {0};
    struct sp_repository current = repository_of(".", true, &(struct sp_error) {0});
    struct sp_repository own = sp_equal(folder, current.top) ? current : repository_of(folder, false, &problem);
    if (!sp_equal(folder, current.top) && !sp_path_under(folder, current.top)) {
        return own.top ? add_repository(edits, own, revision, error)
                       : sp_fail(error, "%s; --changed needs a git repository", problem.message);
    }
    if (!add_repository(edits, current, revision, error)) {
        return false;
    }
    // A clone inside it that is no submodule has a history of its own.
    bool is_known = !own.top || sp_equal(own.top, current.top) || !sp_path_under(own.top, current.top);
    for (size_t i = 0; i < edits->repositories.count; i++) {
        is_known |= sp_equal(edits->repositories.items[i].top, own.top);
    }
    return is_known || add_repository(edits, own, "HEAD", error);
}

bool sp_edits_track(const struct sp_edits * edits, const char * path) {
    return sp_map_get(&edits->tracked, sp_number_of(path));
}

const char * sp_edits_patch(const struct sp_edits * edits, struct sp_error * error) {
    char * patch = sp_format("%s", "");
    for (const struct sp_repository * next = edits->repositories.items;
         next < edits->repositories.items + edits->repositories.count; next++) {
        const char * text = git(*next,
                                SP_STRINGS("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0",
                                           next->base, "--", "*.h", "*.c", "*.cpp"),
                                error)
                                .text;
        sp_append(&patch, "%s", text ? text : "");
    }
    return patch;
}

struct sp_hunks sp_edits_hunks(const struct sp_edits * edits, const char * file, struct sp_error * error) {
    const struct sp_repository * owner = edits->repositories.items;
    for (const struct sp_repository * next = owner; next < edits->repositories.items + edits->repositories.count;
         next++) {
        owner = sp_path_under(file, next->top) && strlen(next->top) > strlen(owner->top) ? next : owner;
    }
    struct sp_hunks hunks = {0};
    const char * text = git(*owner,
                            SP_STRINGS("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0",
                                       owner->base, "--", sp_format(":(literal)%s", file)),
                            error)
                            .text;
    for (const char * at = text; at && (at = strstr(at, "\n@@ -")); at++) {
        char * end = NULL;
        int first = (int) strtol(strchr(at, '+') + 1, &end, 10),
            count = *end == ',' ? (int) strtol(end + 1, NULL, 10) : 1;
        SP_PUSH(&hunks,
                (struct sp_hunk) {first, first + (count ? count - 1 : 1)}); // what is gone lay between two lines
    }
    return hunks;
}
