#include "cli/run.h"

#include "analyzer/source/bitcode.h"
#include "base/file.h"
#include "base/output.h"
#include "base/redact.h"
#include "runtime/settings/capture_format.h"
#include "runtime/settings/tally.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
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

// The program may change its folder and its descriptors, so it reaches a stream through ours.
static bool add_capture(const char * name, struct sp_strings * environment, struct sp_error * error) {
    if (!sp_output_check(SP_CAPTURE_OUTPUT(name), error)) {
        return false;
    }
    const char * path = sp_output_is_stream(name) ? sp_format("/proc/%d/fd/%d", getpid(), sp_output_open(name, error))
                                                  : sp_path_resolve(sp_path_resolve(".", "."), name);
    SP_PUSH(environment, sp_format(SP_CAPTURE_VARIABLE "=%s", path));
    return !error->message;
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

struct ending {
    int status; // the program's
    bool has_survivors;
};

static bool asks_to_stop(int signal) {
    return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
}

// The terminal signals the program itself, so only what a process sent is passed on. Returns whether one asked to stop.
static bool wait_and_forward(pid_t program, const sigset_t * signals, int * status) {
    bool is_stopped = false;
    for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) != program && ended >= 0;) {
        siginfo_t information;
        int signal = ended ? 0 : sigwaitinfo(signals, &information);
        if (signal > 0 && signal != SIGCHLD && information.si_code <= SI_USER) {
            kill(program, signal);
        }
        is_stopped |= asks_to_stop(signal);
    }
    return is_stopped;
}

// What the program left running may yet break a rule. Returns whether all of it has ended.
static bool wait_for_orphans(const sigset_t * signals, bool is_stopped) {
    bool is_announced = false;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        int signal = ended ? 0 : sigtimedwait(signals, NULL, is_announced ? NULL : &(struct timespec) {.tv_sec = 2});
        if (asks_to_stop(signal) || (signal < 0 && errno == EAGAIN && is_stopped)) {
            return false;
        }
        if (signal < 0 && errno == EAGAIN) {
            fputs("shapeproof: the program has ended; waiting for the processes that it started\n", stderr);
            is_announced = true;
        }
    }
    return true;
}

static bool run_to_end(const struct sp_strings * program, struct ending * ending, struct sp_error * error) {
    static const int handled[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < SP_COUNT(handled); i++) {
        sigaddset(&signals, handled[i]);
    }
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    sigprocmask(SIG_BLOCK, &signals, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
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
        return sp_fail(error, "cannot start %s: %s", sp_name_redact(program->items[0]), strerror(failure));
    }
    ending->has_survivors = !wait_for_orphans(&signals, wait_and_forward(process, &signals, &ending->status));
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
    struct sp_tally * tally = sp_tally_create(path);
    if (!options->program.count || !tally) {
        sp_fail(error, "%s", tally ? "name a program: shapeproof run -- PROGRAM ARGS..." : "cannot make shared memory");
        return SP_ERROR;
    }
    struct ending ending = {0};
    tally->replaces_capture = options->request.capture != NULL;
    if (!set_environment(options, path, error)) {
        return SP_ERROR;
    }
    fprintf(stderr, "shapeproof: on: each graph is checked before it is computed, and a fault %s\n",
            options->keep_going ? "is reported" : "stops the program");
    if (!run_to_end(&options->program, &ending, error)) {
        return SP_ERROR;
    }
    int status = ending.status;
    sp_tally_print(tally, status);
    if (ending.has_survivors) {
        fputs("shapeproof: processes that the program started still run, so that count is not final\n", stderr);
    }
    if (tally->violations || tally->refusals) {
        return tally->violations ? SP_FAILED : SP_ERROR;
    }
    if (WIFSIGNALED(status)) {
        die_of(WTERMSIG(status));
    }
    return WEXITSTATUS(status) || (tally->graphs && !ending.has_survivors) ? WEXITSTATUS(status) : SP_UNKNOWN;
}
