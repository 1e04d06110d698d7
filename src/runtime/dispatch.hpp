// What the first call chooses: the kernel set and the tuning.
#pragma once

#include <atomic>
#include <cstdio>

#include "src/runtime/cpu.hpp"
#include "src/runtime/settings.hpp"
#include "src/runtime/tuning.hpp"

namespace hpc {

// Copies of the chosen tables, so that a kernel is one load away.
template <class T>
struct Kernels {
    VectorKernels<T> vectors;
    ColumnKernels<T> columns;
    ProductKernels<T> products;
    TriangleKernels<T> triangles;
    FactorKernels<T> factors;
};

struct Dispatch {
    // True once set up, unless calls are being profiled. Every exported routine tests it first.
    std::atomic<bool> direct;
    std::atomic<int> strassen_levels;
    int vector_bytes;
    std::uint64_t identity;  // marks the packed operands of this process
    bool blocks_from_setting;
    ThreadSetting threads;
    Cpu cpu;
    Caches caches;
    Tuning tuning;
    PerPrecision<Kernels> kernels;
};

// Valid after initialize(). Everything below src/abi/ may assume that.
[[gnu::visibility("hidden")]] extern constinit Dispatch dispatch;

void initialize();

// The CPU, kernel set, block sizes and threads, with `prefix` before each line.
void describe(std::FILE* stream, const char* prefix);

template <class T>
const Kernels<T>& kernels() {
    return dispatch.kernels.of<T>();
}

template <class T>
const Blocks& blocks() {
    return dispatch.tuning.blocks.of<T>();
}

// The cost model counts cycles of one core. Only ratios of them matter.
template <class T>
Index cycles_to_read(Index elements) {
    constexpr Index bytes_per_cycle = 32;
    return elements * Index{sizeof(T)} / bytes_per_cycle;
}

template <class T>
Index cycles_to_multiply(Index m, Index n, Index k) {
    constexpr Index cap = Index{1} << 24;  // far beyond any decision, and safe from overflow
    const Index bytes = min(m * n, cap * 128) * min(k, cap) * Index{sizeof(T) * parts<T>};
    return bytes >> (__builtin_ctz(dispatch.vector_bytes) + 1);  // two multiply-adds in a cycle
}

}  // namespace hpc
