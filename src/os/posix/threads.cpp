#include <sched.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {
namespace {

constinit std::atomic<int> threads_in_loader = 0;
using Reset = void();
constinit Reset* reset_child = nullptr;

// The wait is bounded, since the other thread may need a lock that the forking one holds.
void wait_before_fork() {
    constexpr timespec millisecond{0, 1'000'000};
    for (int waited = 0; waited < 1000 && threads_in_loader > 0; ++waited) nanosleep(&millisecond, nullptr);
}

void* run_worker(void* argument) {
    auto* const worker = static_cast<Worker*>(argument);
    worker->main(*worker);
    return nullptr;
}

}  // namespace

bool start_thread(Worker& worker, const CpuSet& cpus, int /*rank*/) {
    // The thread inherits this mask. Faults stay unblocked, or they would kill the host without its handler.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    constexpr std::size_t own_stack_bytes = 2 << 20;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, own_stack_bytes + stack_overhead());
    pthread_t thread{};
    const bool started = pthread_create(&thread, &attributes, run_worker, &worker) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    if (started) {
        place_thread(thread, cpus);
        pthread_detach(thread);
    }
    return started;
}

std::uintptr_t thread_id() { return std::bit_cast<std::uintptr_t>(pthread_self()); }
void yield() { sched_yield(); }

Index make_key() {
    pthread_key_t key{};
    return pthread_key_create(&key, nullptr) == 0 ? Index(key) : -1;
}

void free_key(Index key) { pthread_key_delete(pthread_key_t(key)); }
Index thread_value(Index key) { return std::bit_cast<Index>(pthread_getspecific(pthread_key_t(key))); }
void set_thread_value(Index key, Index value) { pthread_setspecific(pthread_key_t(key), std::bit_cast<void*>(value)); }

void run_once(Once which, void (*function)()) {
    static constinit pthread_once_t flags[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    pthread_once(&flags[int(which)], function);
}

void after_fork(void (*in_child)()) {
    reset_child = in_child;
    pthread_atfork(wait_before_fork, nullptr, [] {
        threads_in_loader = 0;
        reset_waiting_after_fork();
        reset_child();
    });
}

InLoader::InLoader() { ++threads_in_loader; }
InLoader::~InLoader() { --threads_in_loader; }

}  // namespace hpc::os
