// All that differs between architectures outside the kernels. CMake picks cpu_x86.cpp or cpu_arm.cpp.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/kernel_set.hpp"

namespace hpc {

struct Cpu {
    char name[64];
    const char* microarchitecture;                  // a name in the tuning table, or "unknown"
    std::span<const KernelSet* const> kernel_sets;  // all that this build has, from the plainest up
    std::size_t runnable;                           // how many of them this CPU and its system can run
};

Cpu detect_cpu();

// Tells the core that the thread is waiting in a loop.
void relax();

struct FloatState {
    std::uint32_t modes;  // rounding, flush-to-zero and traps
    std::uint32_t flags;  // the exceptions raised so far

    static FloatState current();
    void install() const;
    FloatState without_traps() const;
    bool operator==(const FloatState&) const = default;
};

// Masks floating-point traps and restores the flags afterwards, for a fast attempt that may be discarded.
class QuietAttempt {
public:
    QuietAttempt() {
        if (const FloatState quiet = before_.without_traps(); quiet != before_) quiet.install();
    }
    ~QuietAttempt() {
        if (FloatState::current() != before_) before_.install();
    }
    QuietAttempt(const QuietAttempt&) = delete;
    QuietAttempt& operator=(const QuietAttempt&) = delete;

private:
    FloatState before_ = FloatState::current();
};

}  // namespace hpc
