// Recomputes the tiny components of a tridiagonal matrix's eigenvectors, which give the weights of Gauss rules and the
// tails of wave functions. Other methods leave them with errors that are small only beside 1. The recurrences of a
// twisted factorization, as in dlar1v (Dhillon and Parlett, 2004), give each a small relative error.
#pragma once

#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/chain.hpp"

namespace hpc::lapack {

// The components of one vector before its largest, along the chain.
template <class R>
struct Tail {
    R value;
    Strided<R> x;
    Index count;
};

// Each tail is one long dependency chain of divisions, so several are interleaved.
inline constexpr int tails_at_once = 16;

// The pivots of T - value, from the far end, give the ratio of each component to the next. A change beyond a few
// epsilon is refused, so the vectors stay orthogonal even in a cluster, where the recurrence may fail.
template <class R>
void recompute(const Chain<R>& chain, std::span<Tail<R>> tails, double* room) {
    constexpr R small = R(0x1p-7);
    Index longest = 0;
    for (Tail<R>& tail : tails) {
        while (tail.count > 0 && magnitude(tail.x[tail.count - 1]) >= small) --tail.count;
        longest = max(longest, tail.count);
    }
    const Matrix<double> ratios = column_major(room, std::ssize(tails), longest, tails_at_once);
    double carried[tails_at_once] = {};
    for (Index i = 0; i < longest; ++i) {
        const double d = chain.d[i], e = chain.e[i];
        for (Index t = 0; t < ratios.rows; ++t) {
            if (i >= tails[t].count) continue;
            ratios(t, i) = -e / (d - tails[t].value + carried[t]);
            carried[t] = e == 0 ? 0 : ratios(t, i) * e;
        }
    }
    for (Index i = longest - 1; i >= 0; --i) {
        for (Index t = 0; t < ratios.rows; ++t) {
            if (i >= tails[t].count) continue;
            const Strided<R> x = tails[t].x;
            const double better = ratios(t, i) * x[i + 1];
            // Subnormal numbers would slow down every later product.
            const R flushed = magnitude(better) < std::numeric_limits<R>::min() / epsilon<R> ? 0 : R(better);
            // Without a branch, which could not be predicted.
            const R choices[] = {x[i], flushed};
            x[i] = choices[int{magnitude(x[i]) < small} & int{magnitude(better - x[i]) < 4 * epsilon<R>}];
        }
    }
}

template <class R>
void recompute_tails(const Tridiagonal<R>& t, const R* values, const Matrix<R>& z) {
    constexpr Index cycles_per_entry = 12;
    in_parallel({0, z.cols}, tails_at_once, cycles_per_entry * z.rows * z.cols, [&](Range cols) {
        double* room = nullptr;
        const Scratch scratch([&](Arena& arena) { room = arena.array<double>(tails_at_once * t.n); });
        if (scratch.failed()) return;
        const QuietAttempt quiet;  // a zero pivot is harmless: its results are refused
        for (const Range group : Steps(cols, tails_at_once)) {
            Index twists[tails_at_once];
            for (Index i = 0; i < group.size(); ++i)
                twists[i] = kernels<R>().vectors.largest(t.n, &z(0, group.begin + i));
            for (const bool from_end : {false, true}) {
                const Chain<R> chain(t.d, t.e, {0, t.n}, from_end);
                Tail<R> tails[tails_at_once];
                for (Index i = 0, j = group.begin; j < group.end; ++i, ++j)
                    tails[i] = {
                        values[j], {&z(chain.origin, j), chain.d.step}, from_end ? t.n - 1 - twists[i] : twists[i]};
                recompute<R>(chain, {tails, std::size_t(group.size())}, room);
            }
        }
    });
}

}  // namespace hpc::lapack
