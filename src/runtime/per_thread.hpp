#pragma once

#include <atomic>

#include "src/os/os.hpp"

namespace hpc {

// An integer for each thread, 0 at first. It is a key rather than thread_local, which in a dlopened library allocates
// at first use and aborts if it cannot.
class PerThread {
public:
    Index get() const {
        const Index key = key_.load(std::memory_order_acquire);
        return key >= 0 ? os::thread_value(key) : 0;
    }

    void set(Index value) {
        Index key = key_.load(std::memory_order_acquire);
        if (const Index made = key < 0 ? os::make_key() : -1; made >= 0) {
            if (key_.compare_exchange_strong(key, made)) key = made;
            else os::free_key(made);
        }
        if (key >= 0) os::set_thread_value(key, value);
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
