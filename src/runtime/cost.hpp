// The cost model counts cycles of one core. Only ratios of them matter.
#pragma once

#include "src/runtime/dispatch.hpp"

namespace hpc {

template <class T>
Index cycles_to_read(Index elements) {
    return elements * Index{sizeof(T)} * dispatch.cycles_per_kibibyte >> 10;
}

template <class T>
Index cycles_to_multiply(Index m, Index n, Index k) {
    constexpr Index cap = Index{1} << 24;  // far beyond any decision, and safe from overflow
    const Index bytes = min(m * n, cap * 128) * min(k, cap) * Index{sizeof(T) * parts<T>};
    return bytes >> (__builtin_ctz(dispatch.vector_bytes) + 1);  // two multiply-adds in a cycle
}

// A shorter run of memory ends before the hardware prefetcher reaches full speed.
template <class T>
inline constexpr Index streaming_elements = (16 << 10) / sizeof(T);

inline bool worth_threads(Index cycles) { return cycles >= 4 * Index{dispatch.tuning.costs.thread_cycles}; }

}  // namespace hpc
