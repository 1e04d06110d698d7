// The loops under all of level 1.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

// Calls body(slot, i, lanes) for vectors that cover [0, n) and are aligned in `anchor`. Slots cycle from 0 to Ring - 1,
// so an array of accumulators holds the same partial sums at any alignment, only rotated.
template <int Ring, class T, class Body>
void stream(Index n, const T* anchor, Body body) {
    constexpr Index width = lanes<T>;
    Index i = n > Ring * width ? -misalignment(anchor) : 0;
    const auto whole_ring = [&](auto first_lanes) {
        unroll<Ring>([&](int slot) {
            if (slot == 0) body(0, i, first_lanes);
            else body(slot, i + slot * width, AllLanes<T>{});
        });
    };
    if (i < 0) {
        whole_ring(SomeLanes<T>(-i, width));
        i += Ring * width;
    }
    for (; i + Ring * width <= n; i += Ring * width) whole_ring(AllLanes<T>{});
    [&]<int... Slot>(std::integer_sequence<int, Slot...>) {
        const auto last = [&](int slot) {
            if (i + width > n) {
                if (i < n) body(slot, i, SomeLanes<T>(0, n - i));
                return false;
            }
            body(slot, i, AllLanes<T>{});
            i += width;
            return true;
        };
        (last(Slot) && ...);
    }
    (std::make_integer_sequence<int, Ring>{});
}

// Calls body(i, lanes) for a loop that writes `anchor`. It avoids masked stores, which are slow.
template <class T, class Body>
void stream_writes(Index n, const T* anchor, Body body) {
    constexpr Index width = lanes<T>;
    constexpr int together = 4;
    constexpr Index least_to_align = 8 * width;
    if (std::uint64_t(n) < width) return in_pieces<T>(0, n, body);
    Index i = 0;
    if (n > least_to_align && misalignment(anchor) != 0) {
        i = width - misalignment(anchor);
        in_pieces<T>(0, i, body);
    }
    for (; i + together * width <= n; i += together * width)
        unroll<together>([&](int slot) { body(i + slot * width, AllLanes<T>{}); });
    for (; i + width <= n; i += width) body(i, AllLanes<T>{});
    if (i < n) in_pieces<T>(i, n - i, body);
}

// Sums the accumulators pairwise, by halves, which gives the same bits under any rotation of them.
template <int Ring, class Sum>
Sum fold_ring(Sum* sums) {
    if constexpr (Ring == 1) {
        return sums[0];
    } else {
        unroll<Ring / 2>([&](int slot) { sums[slot] += sums[slot + Ring / 2]; });
        return fold_ring<Ring / 2>(sums);
    }
}

}  // namespace hpc::HPC_ISA
