// What the first call chooses: the kernel set and the tuning.
#pragma once

#include <atomic>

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
    ReflectorKernels<T> reflectors;
    SequenceKernels<T> sequences;
};

using KernelTables = const PerPrecision<Kernels>&;

struct Dispatch {
    // True once set up, unless calls are being profiled. Every exported routine tests it first.
    std::atomic<bool> direct;
    std::atomic<int> strassen_levels;
    int vector_bytes;
    int cycles_per_kibibyte;  // Rates::stream as an integer, which tiny calls multiply by sooner
    std::uint64_t identity;   // marks the packed operands of this process
    bool blocks_from_setting;
    ThreadSetting threads;
    Cpu cpu;
    Caches caches;
    Tuning tuning;
    Crossovers crossovers;
    PerPrecision<Kernels> kernels;
    PerPrecision<Kernels> half_kernels;  // those of 32 bytes beside those of 64, or else the same again
    SpectrumKernels spectra;
};

// Valid after start_up.hpp's initialize(). Everything below src/abi/ may assume that.
[[gnu::visibility("hidden")]] extern constinit Dispatch dispatch;

template <class T>
const Kernels<T>& kernels() {
    return dispatch.kernels.of<T>();
}

inline KernelTables kernels_for_streams_of(Index bytes) {
    const Costs& costs = dispatch.tuning.costs;
    return bytes > costs.near_bytes && costs.half_vectors != 0 ? dispatch.half_kernels : dispatch.kernels;
}

// Rows that fill exactly half a vector need no mask in the half kernels.
template <class T>
HPC_INLINE Tile<T> tile_for(Index rows, Index cols) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    if (2 * rows == kernel.lanes && dispatch.tuning.costs.half_vectors != 0)
        return dispatch.half_kernels.of<T>().products.tile(rows, cols);
    return kernel.tile(rows, cols);
}

template <class T>
const Blocks& blocks() {
    return dispatch.tuning.blocks.of<T>();
}

}  // namespace hpc
