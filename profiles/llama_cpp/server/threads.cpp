#include "threads.h"

#include <shapeproof.h>

#include <condition_variable>
#include <csetjmp>
#include <thread>

namespace {

void (*idle_action)();
std::jmp_buf * way_out;

void go_on(pthread_mutex_t * mutex) {
    pthread_mutex_unlock(mutex);
    if (way_out) {
        std::longjmp(*way_out, 1); // NOLINT(cert-err52-cpp): destructors would cancel the request
    }
    if (!idle_action) {
        sp_undecided("this tree's server waits for another thread before it serves");
    }
    idle_action();
    pthread_mutex_lock(mutex);
}

} // namespace

void when_idle(void (*action)()) {
    idle_action = action;
}

void run_until_waiting(const std::function<void()> & work) {
    static std::jmp_buf here;
    way_out = &here;
    if (!setjmp(here)) { // NOLINT(cert-err52-cpp)
        work();
    }
    way_out = nullptr;
}

extern "C" void sp_llama_work_at_once(void * /*queue*/, const std::function<void()> & work) {
    work();
}

// These come before the libraries' own.
// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param,readability-inconsistent-declaration-parameter-name)
void std::thread::_M_start_thread(_State_ptr /*state*/, void (* /*anchor*/)()) {}

void std::thread::join() {}

void std::thread::detach() {}

void std::condition_variable::wait(std::unique_lock<std::mutex> & lock) {
    go_on(lock.mutex()->native_handle());
}

extern "C" int pthread_cond_clockwait(pthread_cond_t * /*condition*/, pthread_mutex_t * mutex, clockid_t /*clock*/,
                                      const timespec * /*deadline*/) {
    go_on(mutex);
    return 0;
}

extern "C" int pthread_cond_timedwait(pthread_cond_t * /*condition*/, pthread_mutex_t * mutex,
                                      const timespec * /*deadline*/) {
    go_on(mutex);
    return 0;
}
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param,readability-inconsistent-declaration-parameter-name)
