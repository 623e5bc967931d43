#include "runtime/exec/against.h"

#include "base/process.h"
#include "runtime/exec/trial.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// In memory that the children share.
struct board {
    char error[512];
    struct sp_trial trials[];
};

struct job {
    struct sp_execution * executions;
    size_t count, n_children;
    uint64_t seed;
    struct board * board;
};

static pid_t start_child(const struct job * job, size_t share) {
    fflush(NULL);
    pid_t child = fork();
    if (child != 0) {
        return child;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0});
    dup2(STDERR_FILENO, STDOUT_FILENO); // cuBLAS prints there
    struct sp_error error = {0};
    ggml_backend_t cuda = sp_trials_start(&error);
    size_t n_threads = (sp_core_count() + job->n_children - 1) / job->n_children;
    for (size_t i = share; i < job->count && !error.message; i += job->n_children) {
        sp_trials_run(cuda, &job->executions[i], job->seed, (int) n_threads, &error);
    }
    if (error.message) {
        snprintf(job->board->error, sizeof job->board->error, "%s", error.message);
    }
    _exit(EXIT_SUCCESS);
}

static size_t progress_of(const struct job * job, size_t share) {
    size_t progress = 0;
    for (size_t i = share; i < job->count; i += job->n_children) {
        for (size_t j = 0; j < job->executions[i].plan.steps.count; j++) {
            progress += (size_t) job->executions[i].trials[j].is_over + job->executions[i].trials[j].kills_cpu;
        }
    }
    return progress;
}

struct child {
    pid_t process;
    size_t progress; // when it started
};

static void supervise(const struct job * job, struct child * children, struct sp_error * error) {
    int status = 0;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        size_t share = 0;
        while (share < job->n_children && children[share].process != ended) {
            share++;
        }
        if (share == job->n_children || status == 0) {
            continue;
        }
        size_t progress = progress_of(job, share);
        if (progress == children[share].progress) {
            sp_fail(error, "ggml's CUDA backend died before it reached a node (wait status %d)", status);
        } else {
            children[share] = (struct child) {start_child(job, share), progress};
        }
        if (children[share].process < 0) {
            sp_fail(error, "cannot start a child process");
        }
    }
}

bool sp_against_ggml_cuda(struct sp_execution * executions, size_t count, uint64_t seed, size_t n_children,
                          struct sp_error * error) {
    size_t n_trials = 0;
    for (size_t i = 0; i < count; i++) {
        n_trials += executions[i].plan.steps.count;
    }
    struct board * board = mmap(NULL, sizeof *board + n_trials * sizeof *board->trials, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED) {
        return sp_fail(error, "cannot make shared memory");
    }
    for (size_t i = 0, first = 0; i < count; first += executions[i++].plan.steps.count) {
        executions[i].trials = board->trials + first;
    }
    const struct job job = {executions, count, n_children, seed, board};
    struct child * children = sp_allocate(n_children, sizeof *children);
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the statuses would be lost
    for (size_t i = 0; i < n_children; i++) {
        children[i].process = start_child(&job, i);
        if (children[i].process < 0) {
            sp_fail(error, "cannot start a child process");
        }
    }
    supervise(&job, children, error);
    free(children);
    return *board->error ? sp_fail(error, "%s", board->error) : !error->message;
}

const char * sp_ending_name(enum sp_ending ending) {
    static const char * const names[] = {"not run", "declined", "aborted", "faulted", "wrong", "ran", "fine"};
    return names[ending];
}
