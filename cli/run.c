#include "cli/run.h"

#include "analyzer/source/bitcode.h"
#include "runtime/capture/read.h"
#include "runtime/tally.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern const struct sp_embedded sp_runtime_files[];

static bool add_library(const char * cache, struct sp_strings * environment, struct sp_error * error) {
    const struct sp_embedded files[] = {{"libshapeproof.so", sp_runtime_files->data, sp_runtime_files->size}, {0}};
    const char * folder = sp_cache_unpack(cache, files, error);
    if (folder && strpbrk(folder, " :")) {
        return sp_fail(error, "LD_PRELOAD cannot hold a space or a colon, and the cache is in %s; set SHAPEPROOF_CACHE",
                       cache);
    }
    const char * others = getenv("LD_PRELOAD");
    SP_PUSH(environment, sp_format("LD_PRELOAD=%s%s%s/%s", others ? others : "", others ? ":" : "",
                                   folder ? folder : "", files->path));
    return folder != NULL;
}

static bool add_capture(const char * name, struct sp_strings * environment, struct sp_error * error) {
    const char * path = sp_capture_make_room(name, error);
    if (path) {
        SP_PUSH(environment, sp_format(SP_CAPTURE_VARIABLE "=%s", path));
    }
    return path != NULL;
}

static bool set_environment(const struct sp_options * options, const char * tally, struct sp_error * error) {
    struct sp_strings environment = {0};
    const char * cache = sp_cache_open(error);
    if (!cache || !sp_request_environment(&options->request, cache, &environment, error) ||
        !add_library(cache, &environment, error) ||
        (options->request.capture && !add_capture(options->request.capture, &environment, error))) {
        return false;
    }
    sp_strings_extend(&environment, SP_STRINGS(sp_format(SP_TALLY_VARIABLE "=%s", tally),
                                               sp_format(SP_SYMBOLIZER_VARIABLE "=%s", sp_tool("llvm-symbolizer"))));
    if (options->keep_going) {
        SP_PUSH(&environment, SP_KEEP_GOING_VARIABLE "=1");
    }
    for (size_t i = 0; i < environment.count; i++) {
        putenv((char *) environment.items[i]);
    }
    return true;
}

// The terminal signals the program itself, so only what a process sent is passed on.
static int wait_and_forward(pid_t program, const sigset_t * signals) {
    int status = 0;
    for (siginfo_t information; waitpid(program, &status, WNOHANG) == 0;) {
        int signal = sigwaitinfo(signals, &information);
        if (signal > 0 && signal != SIGCHLD && information.si_code <= SI_USER) {
            kill(program, signal);
        }
    }
    return status;
}

static bool run_to_end(const struct sp_strings * program, int * status, struct sp_error * error) {
    static const int handled[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < SP_COUNT(handled); i++) {
        sigaddset(&signals, handled[i]);
    }
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    sigprocmask(SIG_BLOCK, &signals, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &before);
    struct sp_strings arguments = {0};
    sp_strings_extend(&arguments, program);
    SP_PUSH(&arguments, NULL);
    pid_t process = 0;
    int failure =
        posix_spawnp(&process, program->items[0], NULL, &attributes, (char * const *) arguments.items, environ);
    if (failure) {
        return sp_fail(error, "cannot start %s: %s", program->items[0], strerror(failure));
    }
    *status = wait_and_forward(process, &signals);
    return true;
}

static void die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0}); // it would replace the program's
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

int sp_run(const struct sp_options * options, struct sp_error * error) {
    char path[SP_TALLY_PATH];
    const struct sp_tally * tally = sp_tally_create(path);
    if (!options->program.count || !tally) {
        sp_fail(error, "%s", tally ? "name a program: shapeproof run -- PROGRAM ARGS..." : "cannot make shared memory");
        return SP_ERROR;
    }
    int status = 0;
    if (!set_environment(options, path, error) || !run_to_end(&options->program, &status, error)) {
        return SP_ERROR;
    }
    sp_tally_print(tally);
    if (tally->violations || tally->refusals) {
        return tally->violations ? SP_FAILED : SP_ERROR;
    }
    if (WIFSIGNALED(status)) {
        die_of(WTERMSIG(status));
    }
    return WEXITSTATUS(status) || tally->graphs ? WEXITSTATUS(status) : SP_UNKNOWN;
}
