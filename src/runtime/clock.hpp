#pragma once

#include <ctime>

#include "kernels/scalar.hpp"

namespace hpc {

// In nanoseconds. std::chrono's clocks would need the C++ runtime.
inline Index now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace hpc
