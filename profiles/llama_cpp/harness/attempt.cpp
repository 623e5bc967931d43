#include "attempt.h"
#include "versions.h"

#include <llama.h>
#include <shapeproof.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr size_t complaint_bytes = 512;
char * complaint; // shared with the attempt's process

void complain(const char * text) {
    if (!*complaint) {
        std::snprintf(complaint, complaint_bytes, "%.*s", static_cast<int>(std::strcspn(text, "\n")), text);
    }
}

void complain_of_errors(ggml_log_level level, const char * text, void * /*context*/) {
    if (level == GGML_LOG_LEVEL_ERROR) {
        complain(text);
    }
}

[[noreturn]] void work_and_end(const std::function<void()> & work) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        std::signal(signal, SIG_DFL);
    }
    llama_log_set(complain_of_errors, nullptr);
    ggml_set_abort_callback(
        [](const char * text) { complain(std::strrchr(text, '/') ? std::strrchr(text, '/') + 1 : text); });
    int status = 0;
    try {
        work();
    } catch (const std::exception & problem) {
        *complaint = '\0';
        complain(problem.what());
        status = 1;
    }
    for (;;) {
        syscall(SYS_exit_group, status); // _exit would count as the end of the harness
    }
}

} // namespace

std::string first_complaint() {
    return complaint;
}

std::string attempt(const std::function<void()> & work) {
    void * shared = mmap(nullptr, complaint_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    complaint = static_cast<char *>(shared);
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        work_and_end(work);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        sp_undecided("no process can be started");
    }
    std::string problem;
    if (status != 0) {
        problem = *complaint ? complaint : WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no reason is given";
    }
    munmap(shared, complaint_bytes);
    return problem;
}
