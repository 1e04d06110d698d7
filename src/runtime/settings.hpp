// The environment variables. A value that makes no sense gets one warning, and then the default.
#pragma once

#include "src/runtime/cpu.hpp"
#include "src/runtime/tuning.hpp"

namespace hpc {

inline constexpr int max_threads = 256;

struct ThreadSetting {
    int count;             // 0 if none is set
    const char* variable;  // that set it
};

const KernelSet& kernel_set_setting(const Cpu& cpu);
ThreadSetting thread_setting();
bool switch_setting(const char* variable);
int strassen_setting();

// Applies HPCBLAS_BLOCKS, wholly or not at all, and says whether it did.
bool apply_blocks_setting(Tuning& tuning);

}  // namespace hpc
