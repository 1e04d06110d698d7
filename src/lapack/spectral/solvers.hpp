// Eigenvalues of a real tridiagonal matrix and singular values of a real upper bidiagonal one, with diagonal d and
// off-diagonal e. The entries must be finite, and e is destroyed. Each works without memory too, slowly.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

template <class R>
struct Tridiagonal {
    Index n;
    R *d, *e;

    // Ascending, in d. If Z has rows, it receives the vectors. Returns whether it converged.
    [[nodiscard]] bool solve(const Matrix<R>& z) const;

    // How many eigenvalues are at most the bound. This and the next need a norm near 1, and leave d and e alone.
    Index count_up_to(R bound) const;
    // The eigenvalues of those ranks. `room` holds 5 n numbers.
    [[nodiscard]] bool solve_some(Range ranks, R* values, const Matrix<R>& z, R* room) const;
};

template <class R>
struct Bidiagonal {
    Index n;
    R *d, *e;

    // Descending, in d. B = U diag(d) V'.
    [[nodiscard]] bool solve(const Matrix<R>& u, const Matrix<R>& v) const;
    // Each to a small relative error. `room` holds 2 n numbers.
    void find_values(R* room) const;
};

// Scales either kind to a norm near 1, and returns the factor. NaN if an entry is not finite.
template <class R>
R normalize(Index n, R* d, R* e) {
    const R size = larger(largest_of(n, d), largest_of(max(n - 1, 0), e));
    if (!std::isfinite(size)) return not_a_number<R>;
    const R factor = normalizer(size);
    for (Index i = 0; i < n; ++i) d[i] *= factor;
    for (Index i = 0; i + 1 < n; ++i) e[i] *= factor;
    return factor;
}

template <class R>
void unscale(Index n, R* values, R factor) {
    for (Index i = 0; i < n && factor != 1; ++i) values[i] /= factor;
}

// A real matrix in the first half of each column of another, which widen() then turns it into.
template <class T>
Matrix<Real<T>> real_part_room(const Matrix<T>& z) {
    return column_major(as_reals(z.data), z.rows, z.cols, z.col_step * parts<T>);
}

template <class T>
void widen(const Matrix<T>& z) {
    for (Index j = 0; is_complex<T> && j < z.cols; ++j)
        for (Index i = z.rows - 1; i >= 0; --i) z(i, j) = as_reals(&z(0, j))[i];
}

template <class T>
Matrix<T> no_vectors() {
    static constinit T nothing{};
    return column_major(&nothing, 0, 0, 0);
}

}  // namespace hpc::lapack
