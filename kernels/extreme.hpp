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
        v = magnitudes(v);
        return keys_of_sizes(is_complex<T> ? v + exchange<1>(v) : v);
    }
    // Lanes past the end get the lowest key. They come last, so they also lose a tie.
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
        if constexpr (Distance == 0) return best;
        else return highest_everywhere<Distance / 2>(higher(best, exchange<Distance>(best)));
    }

    // The highest key of x, in any one lane of the result.
    static Keys highest(Index n, const T* x) {
        constexpr int ring = 4;
        Keys best[ring] = {};
        constexpr Index dense = parts<T> * lanes<T>;
        for (; n >= ring * dense; n -= ring * dense, x += ring * dense)
            unroll<ring>([&](int slot) { best[slot] = higher(best[slot], dense_keys(x + slot * dense)); });
        for (; n >= lanes<T>; n -= lanes<T>, x += lanes<T>) best[0] = higher(best[0], keys(load(x)));
        if (n > 0) best[1] = higher(best[1], keys(x, n));
        return capped(higher(higher(best[0], best[1]), higher(best[2], best[3])));
    }

    // The first index with the wanted key. It is in bounds even if another thread has changed x meanwhile.
    static Index find(Index n, const T* x, Keys wanted) {
        Index i = 0;
        for (; i + lanes<T> < n; i += lanes<T>)
            if (const unsigned hits = equal_lanes(capped(keys(load(x + i))), wanted))
                return i + __builtin_ctz(hits) / parts<T>;
        const unsigned hits = equal_lanes(capped(keys(x + i, n - i)), wanted);
        return min(i + __builtin_ctz(hits | 1U << lanes<R>) / parts<T>, n - 1);
    }

private:
    static Keys keys_of_sizes(Vec<T> sizes) {
        const auto bits = Keys(sizes);
        return Largest ? bits : bits < nan ? nan - 1 - bits : bits;
    }
    // Fills every lane with a key. For complex data that takes two vectors.
    static Keys dense_keys(const T* x) {
        if constexpr (!is_complex<T>) return keys(load(x));
        Vec<T> real_parts = magnitudes(load(x));
        Vec<T> imaginary_parts = magnitudes(load(x + lanes<T>));
        interleave<1>(real_parts, imaginary_parts);
        return keys_of_sizes(real_parts + imaginary_parts);
    }
};

// Each lane records the first block in which it saw its highest key. Only the winning block is reread, for the index.
template <class T, bool Largest>
HPC_KERNEL Index extreme(Index n, const T* x) {
    using Rank = Ranking<T, Largest>;
    using Keys = typename Rank::Keys;
    constexpr Index block = 32 * lanes<T>;
    if (n <= block) return Rank::find(n, x, Rank::highest_everywhere(Rank::highest(n, x)));
    const Index shift = misalignment(x);
    const auto span_of = [&](Index i) { return Range{i * block - shift, (i + 1) * block - shift}.within({0, n}); };
    Keys best = Rank::highest(block - shift, x);
    Keys blocks{};
    Keys number{};
    for (Index first = block - shift; first < n; first += block) {
        const Keys here = first + block <= n ? Rank::highest(block, x + first) : Rank::highest(n - first, x + first);
        number += 1;
        blocks = here > best ? number : blocks;
        best = Rank::higher(best, here);
    }
    const Keys wanted = Rank::highest_everywhere(best);
    const Range span = span_of(-Rank::highest_everywhere(-(best == wanted ? blocks : number))[0]);
    return span.begin + Rank::find(span.size(), x + span.begin, wanted);
}

}  // namespace hpc::HPC_ISA
