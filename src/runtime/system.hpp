// Small guards around the C library's state.
#pragma once

#include <pthread.h>

#include <atomic>
#include <bit>
#include <cerrno>

#include "kernels/scalar.hpp"

namespace hpc {

// A BLAS call does not change errno.
class KeepErrno {
public:
    KeepErrno() = default;
    ~KeepErrno() { errno = saved_; }
    KeepErrno(const KeepErrno&) = delete;
    KeepErrno& operator=(const KeepErrno&) = delete;

private:
    int saved_ = errno;
};

// An integer for each thread, 0 at first. It is a key rather than thread_local, which in a dlopened library allocates
// at first use and aborts if it cannot.
class PerThread {
public:
    Index get() const {
        const Index key = key_.load(std::memory_order_acquire);
        return key >= 0 ? std::bit_cast<Index>(pthread_getspecific(pthread_key_t(key))) : 0;
    }

    void set(Index value) {
        Index key = key_.load(std::memory_order_acquire);
        if (pthread_key_t made{}; key < 0 && pthread_key_create(&made, nullptr) == 0) {
            if (key_.compare_exchange_strong(key, made)) key = made;
            else pthread_key_delete(made);
        }
        if (key >= 0) pthread_setspecific(pthread_key_t(key), std::bit_cast<void*>(value));
    }

    class Scope {
    public:
        Scope(PerThread& variable, Index value) : variable_(variable), previous_(variable.get()) {
            variable.set(value);
        }
        ~Scope() { variable_.set(previous_); }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        PerThread& variable_;
        Index previous_;
    };

private:
    std::atomic<Index> key_ = -1;
};

}  // namespace hpc
