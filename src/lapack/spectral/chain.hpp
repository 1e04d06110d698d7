// What the QR iterations on tridiagonal and bidiagonal matrices share.
#pragma once

#include "src/lapack/spectral/givens.hpp"
#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

// A value usually takes two or three sweeps. This bound only guarantees termination.
inline constexpr Index most_sweeps_per_value = 60;

// A tridiagonal or bidiagonal block, viewed from either end, so that a sweep is written for one direction only.
template <class R>
struct Chain {
    Chain(R* diagonal, R* couplings, Range block, bool reversed)
        : d{diagonal + (reversed ? block.end - 1 : block.begin), reversed ? -1 : 1},
          e{couplings + (reversed ? block.end - 2 : block.begin), d.step},
          origin(d.data - diagonal) {}

    // The column of the vectors that belongs to d[i].
    Index column(Index i) const { return origin + i * d.step; }

    Strided<R> d, e;
    Index origin;
};

// A selection sort, which moves each column of the two matrices once at most and needs no memory.
template <class R, class T>
void sort_values(Index n, R* d, bool ascending, const Matrix<T>& u, const Matrix<T>& v) {
    if (u.rows == 0 && v.rows == 0)
        return std::sort(d, d + n, [ascending](R a, R b) { return ascending ? a < b : a > b; });
    for (Index j = 0; j + 1 < n; ++j) {
        const Index best = (ascending ? std::min_element(d + j, d + n) : std::max_element(d + j, d + n)) - d;
        if (best == j) continue;
        std::swap(d[j], d[best]);
        for (const Matrix<T>* q : {&u, &v})
            if (q->rows > 0) swap(q->rows, q->column(j), q->column(best));
    }
}

}  // namespace hpc::lapack
