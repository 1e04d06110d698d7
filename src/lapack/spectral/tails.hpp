// Recomputes the tiny components of a tridiagonal matrix's eigenvectors, which give the weights of Gauss rules and the
// tails of wave functions. Other methods leave them with errors that are small only beside 1. The recurrences of a
// twisted factorization, as in dlar1v (Dhillon and Parlett, 2004), give each a small relative error.
#pragma once

#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/chain.hpp"

namespace hpc::lapack {

// Recomputes the `count` components before the largest. The pivots of T - value, from the far end, give the ratio of
// each to the next. A change beyond a few epsilon is refused, so the vectors stay orthogonal even in a cluster, where
// the recurrence may fail.
template <class R>
void recompute_tail(const Chain<R>& chain, Index count, R value, R* vector, double* ratios) {
    constexpr R small = R(0x1p-7);
    const Strided<R> x{vector + chain.origin, chain.d.step};
    while (count > 0 && magnitude(x[count - 1]) >= small) --count;
    double carried = 0;
    for (Index i = 0; i < count; ++i) {
        ratios[i] = -chain.e[i] / (double{chain.d[i]} - value + carried);
        carried = chain.e[i] == 0 ? 0 : ratios[i] * chain.e[i];
    }
    for (Index i = count - 1; i >= 0; --i) {
        const double better = ratios[i] * x[i + 1];
        // Subnormal numbers would slow down every later product.
        if (magnitude(x[i]) < small && magnitude(better - x[i]) < 4 * epsilon<R>)
            x[i] = magnitude(better) < std::numeric_limits<R>::min() / epsilon<R> ? 0 : R(better);
    }
}

template <class R>
void recompute_tails(const Tridiagonal<R>& t, const R* values, const Matrix<R>& z) {
    constexpr Index cycles_per_entry = 24;
    in_parallel({0, z.cols}, 1, cycles_per_entry * z.rows * z.cols, [&](Range cols) {
        double* ratios = nullptr;
        const Scratch scratch([&](Arena& arena) { ratios = arena.array<double>(t.n); });
        if (scratch.failed()) return;
        const QuietAttempt quiet;  // a zero pivot is harmless: its results are refused
        for (Index j = cols.begin; j < cols.end; ++j) {
            const Index twist = kernels<R>().vectors.largest(t.n, &z(0, j));
            recompute_tail(Chain<R>(t.d, t.e, {0, t.n}, false), twist, values[j], &z(0, j), ratios);
            recompute_tail(Chain<R>(t.d, t.e, {0, t.n}, true), t.n - 1 - twist, values[j], &z(0, j), ratios);
        }
    });
}

}  // namespace hpc::lapack
