#include "analyzer/source/edits.h"

#include "base/file.h"
#include "base/process.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct output {
    char * text; // NULL on failure
    size_t size;
};

static struct output git(const char * folder, const struct sp_strings * words, struct sp_error * error) {
    struct sp_strings command = {0};
    sp_strings_extend(&command, SP_STRINGS("git", "--no-optional-locks"));
    sp_strings_extend(&command, words);
    const struct sp_descriptor streams[] = {{memfd_create("output", MFD_CLOEXEC), STDOUT_FILENO},
                                            {memfd_create("errors", MFD_CLOEXEC), STDERR_FILENO}};
    pid_t process =
        sp_process_start(&(struct sp_command) {&command, NULL, folder, streams, SP_COUNT(streams), false}, error);
    bool done = process >= 0 && sp_process_wait(process) == 0;
    struct output output = {0};
    output.text = sp_file_read(sp_format("/proc/self/fd/%d", streams[!done].ours), &output.size);
    if (!done || !output.text) {
        sp_fail(error, "--changed: git %s failed in %s: %.*s", words->items[0], folder,
                output.text ? (int) strcspn(output.text, "\n") : 0, output.text ? output.text : "");
        output = (struct output) {0};
    }
    close(streams[0].ours);
    close(streams[1].ours);
    return output;
}

static const char * git_line(const char * folder, const struct sp_strings * words, struct sp_error * error) {
    struct output output = git(folder, words, error);
    return output.size ? sp_format("%.*s", (int) output.size - 1, output.text) : NULL;
}

static struct sp_strings paths_in(struct output output, const char * top) {
    struct sp_strings paths = {0};
    for (size_t at = 0; at < output.size; at += strlen(output.text + at) + 1) {
        SP_PUSH(&paths, sp_path_resolve(top, output.text + at));
    }
    return paths;
}

static const char * find_base(const char * top, const char * revision, struct sp_error * error) {
    if (!sp_equal(revision, "HEAD")) {
        struct sp_error problem = {0};
        const char * base = git_line(top, SP_STRINGS("merge-base", "--end-of-options", revision, "HEAD"), &problem);
        if (!base) {
            sp_fail(error, "%s; %s must be a commit that shares history with HEAD, which a shallow clone may lack",
                    problem.message, revision);
        }
        return base;
    }
    // Before the first commit, everything is new.
    const char * head = git_line(top, SP_STRINGS("rev-parse", "--verify", "HEAD"), &(struct sp_error) {0});
    return head ? head : git_line(top, SP_STRINGS("hash-object", "-t", "tree", "/dev/null"), error);
}

bool sp_edits_read(const char * folder, const char * revision, struct sp_edits * edits, struct sp_error * error) {
    const char * top = git_line(folder, SP_STRINGS("rev-parse", "--show-toplevel"), error);
    const char * base = top ? find_base(top, revision, error) : NULL;
    if (!base) {
        return sp_fail(error, "--changed needs a git repository, and %s is in none", folder);
    }
    edits->files = paths_in(
        git(top, SP_STRINGS("diff", "--name-only", "--no-renames", "--ignore-submodules=untracked", "-z", base, "--"),
            error),
        top);
    edits->untracked = paths_in(git(top, SP_STRINGS("ls-files", "--others", "--exclude-standard", "-z"), error), top);
    edits->top = top;
    edits->base = base;
    return !error->message;
}

const char * sp_edits_patch(const struct sp_edits * edits, struct sp_error * error) {
    return git(edits->top,
               SP_STRINGS("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0", edits->base, "--",
                          "*.h", "*.c", "*.cpp"),
               error)
        .text;
}
