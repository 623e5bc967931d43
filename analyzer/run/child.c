#include "analyzer/run/child.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 3, POLL_MILLISECONDS = 100, MAX_WORDS = 300, MAX_RUNNING = 1024 };

// They are groups of their own, so the terminal's Ctrl-C does not reach them.
static _Atomic pid_t running[MAX_RUNNING];
static atomic_int interruption, n_starting;

static void replace_running(pid_t old, pid_t new) {
    pid_t expected = old;
    for (size_t i = 0; i < MAX_RUNNING && !atomic_compare_exchange_strong(&running[i], &expected, new); i++) {
        expected = old;
    }
}

// It waits for those who are starting a child, since that one is not listed yet.
static void stop_if_interrupted(void) {
    if (!interruption || n_starting) {
        return;
    }
    for (size_t i = 0; i < MAX_RUNNING; i++) {
        pid_t group = running[i];
        if (group) {
            kill(-group, SIGKILL);
        }
    }
    signal(interruption, SIG_DFL);
    raise(interruption);
}

static void note_interruption(int signal) {
    interruption = signal;
    stop_if_interrupted();
}

static void catch_interruptions(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < SP_COUNT(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
            sigaction(signals[i], &(struct sigaction) {.sa_handler = note_interruption}, NULL);
        }
    }
}

static pid_t start_listed(const struct sp_command * command, struct sp_error * error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_interruptions);
    n_starting++;
    pid_t process = interruption ? -1 : sp_process_start(command, error);
    if (process > 0) {
        replace_running(0, process);
    }
    n_starting--;
    stop_if_interrupted();
    while (interruption) {
        pause();
    }
    return process;
}

bool sp_child_start(struct sp_child * child, const struct sp_program * program, const struct sp_strings * variables,
                    const struct sp_descriptor * descriptors, size_t n_descriptors, struct sp_error * error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return sp_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    struct sp_descriptor all[MAX_DESCRIPTORS] = {{ends[1], STDERR_FILENO}};
    for (size_t i = 0; i < n_descriptors; i++) {
        all[i + 1] = descriptors[i];
    }
    struct sp_strings environment = {0}, arguments = {0};
    SP_PUSH(&arguments, program->path);
    sp_strings_extend(&arguments, &program->recipe->arguments);
    sp_strings_extend(&environment, &program->recipe->environment);
    SP_PUSH(&environment, "GGML_NO_BACKTRACE=1"); // else each abort starts a debugger
    sp_strings_extend(&environment, variables);
    pid_t process =
        start_listed(&(struct sp_command) {&arguments, &environment, NULL, all, n_descriptors + 1, true}, error);
    free((void *) environment.items);
    free((void *) arguments.items);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    child->process = process;
    child->errors = ends[0];
    sp_child_forget_output(child);
    return true;
}

void sp_child_forget_output(struct sp_child * child) {
    child->tail_size = 0;
    child->tail[0] = '\0';
}

// Returns what read returns.
static ssize_t read_errors(struct sp_child * child) {
    if (child->tail_size > SP_TAIL_BYTES / 2) {
        memmove(child->tail, child->tail + child->tail_size - SP_TAIL_BYTES / 4, SP_TAIL_BYTES / 4);
        child->tail_size = SP_TAIL_BYTES / 4;
    }
    ssize_t size = read(child->errors, child->tail + child->tail_size, SP_TAIL_BYTES - child->tail_size);
    child->tail_size += size > 0 ? (size_t) size : 0;
    child->tail[child->tail_size] = '\0';
    child->saw_awaited |=
        child->awaited && memmem(child->tail, child->tail_size, child->awaited, strlen(child->awaited));
    return size;
}

static bool has_ended(const struct sp_child * child) {
    siginfo_t information = {0};
    return waitid(P_PID, (id_t) child->process, &information, WEXITED | WNOHANG | WNOWAIT) != 0 || information.si_pid;
}

bool sp_child_wait(struct sp_child * child, int descriptor, double deadline) {
    struct pollfd watched[] = {{child->errors, POLLIN, 0}, {descriptor, POLLIN, 0}};
    for (bool ready = false; sp_seconds() < deadline;) {
        ssize_t size = read_errors(child);
        if (size > 0) {
            continue;
        }
        if (ready) {
            return true;
        }
        watched[0].fd = size == 0 ? -1 : child->errors;
        poll(watched, SP_COUNT(watched), size == 0 ? 1 : POLL_MILLISECONDS);
        ready = watched[1].revents || has_ended(child);
    }
    return false;
}

int sp_child_stop(struct sp_child * child) {
    assert(child->process > 0); // else the signal would go to our own group
    kill(-child->process, SIGKILL);
    replace_running(child->process, 0);
    int status = sp_process_wait(child->process);
    close(child->errors);
    child->process = 0;
    return status;
}

char * sp_child_last_words(const struct sp_child * child) {
    char * copy = sp_duplicate(child->tail, child->tail_size + 1, 1);
    const char *last = "", *telling = NULL;
    for (char *state = NULL, *line = strtok_r(copy, "\r\n", &state); line; line = strtok_r(NULL, "\r\n", &state)) {
        last = line + strspn(line, " ");
        const char * assertion = strstr(line, "GGML_ASSERT(");
        assertion = assertion ? assertion : strstr(line, "Assertion ");
        telling = assertion ? assertion : telling;
    }
    char * words = sp_format("%.*s", MAX_WORDS, telling ? telling : last);
    free(copy);
    return words;
}
