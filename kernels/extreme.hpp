// The search behind iamax, iamin and pivoting. Magnitudes are compared as integers, which orders them rightly, puts
// NaN above infinity, and raises no flag.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

template <class T, bool Largest>
class Ranking {
    using R = Real<T>;

public:
    using Keys = decltype(magnitude_bits(Vec<T>{}));

    // Higher keys win. Every NaN has a key of `nan` or more.
    static constexpr Bits<R> nan = __builtin_bit_cast(Bits<R>, R(__builtin_inf())) + 1;

    static Keys keys(Vec<T> v) {
        if constexpr (is_complex<T>) {
            v = magnitudes(v);
            v += exchange<1>(v);
        }
        const Keys bits = magnitude_bits(v);
        return Largest ? bits : bits < nan ? nan - 1 - bits : bits;
    }
    // Absent lanes get the lowest key. They come last, so they lose a tie.
    static Keys keys(const T* x, Index count) {
        const SomeLanes<T> live(0, count);
        if constexpr (Largest) return keys(live.load(x));
        Keys lane{};
        unroll<lanes<R>>([&](int i) { lane[i] = i / parts<T>; });
        return lane < Bits<R>(count) ? keys(live.load(x)) : Keys{};
    }
    static Keys higher(Keys a, Keys b) { return a > b ? a : b; }
    static Keys capped(Keys a) { return a > nan ? Keys{} + nan : a; }

    template <int Distance = lanes<R> / 2>
    static Keys highest_everywhere(Keys best) {
        if constexpr (Distance < parts<T>) return capped(best);
        else return highest_everywhere<Distance / 2>(higher(best, exchange<Distance>(best)));
    }

    static Keys highest(Index n, const T* x) {
        constexpr int ring = 4;
        Keys best[ring] = {};
        Index i = 0;
        if (n > 4 * ring * lanes<T>) {
            // The first vector overlaps the aligned ones, which does no harm to a maximum.
            best[0] = keys(load(x));
            i = lanes<T> - misalignment(x);
        }
        for (; i + ring * lanes<T> <= n; i += ring * lanes<T>)
            unroll<ring>([&](int slot) { best[slot] = higher(best[slot], keys(load(x + i + slot * lanes<T>))); });
        for (; i + lanes<T> <= n; i += lanes<T>) best[0] = higher(best[0], keys(load(x + i)));
        if (i < n) best[1] = higher(best[1], keys(x + i, n - i));
        return highest_everywhere(higher(higher(best[0], best[1]), higher(best[2], best[3])));
    }

    // The first place with the wanted key. Even if another thread has changed x, the answer lies within it.
    static Index find(Index n, const T* x, Keys wanted) {
        Index i = 0;
        for (; i + lanes<T> < n; i += lanes<T>)
            if (const unsigned hits = equal_lanes(capped(keys(load(x + i))), wanted))
                return i + __builtin_ctz(hits) / parts<T>;
        const unsigned hits = equal_lanes(capped(keys(x + i, n - i)), wanted);
        return min(i + __builtin_ctz(hits | 1U << lanes<R>) / parts<T>, n - 1);
    }
};

// Finds the best block first, and reads only that one again for the place.
template <class T, bool Largest>
HPC_KERNEL Index extreme(Index n, const T* x) {
    using Rank = Ranking<T, Largest>;
    constexpr Index block = 32 * lanes<T>;
    Index best_block = 0;
    auto best = Rank::highest(min(block, n), x);
    for (Index first = block; first < n; first += block) {
        const auto here = Rank::highest(min(block, n - first), x + first);
        best_block = here[0] > best[0] ? first : best_block;
        best = Rank::higher(best, here);
    }
    return best_block + Rank::find(min(block, n - best_block), x + best_block, best);
}

}  // namespace hpc::HPC_ISA
