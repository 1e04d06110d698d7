// Eigenvalues of a real tridiagonal matrix and singular values of a real bidiagonal one, with diagonal d and
// off-diagonal e. The entries must be finite, and e is destroyed. Each solver also works without workspace, slowly.
//
// `noise` says that a reduction has already put errors of epsilon times `noise` in every row, so that smaller errors
// are not worth avoiding. At 0, each value is found as accurately as the entries determine it.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// A matrix, with any steps, that receives a problem's vectors, or is multiplied by them. It has no rows if they are not
// wanted.
template <class T>
struct Vectors {
    Matrix<T> q;
    bool is_multiplied = false;
};

template <class T>
Vectors<T> multiplied(const Matrix<T>& q) {
    return {.q = q, .is_multiplied = true};
}

template <class R>
struct Tridiagonal {
    Index n;
    R *d, *e;
    R noise = 0;

    // How many eigenvalues are at most the bound. This and the next leave d and e alone.
    Index count_up_to(R bound) const;
    // The eigenvalues with those ranks, and their vectors if Z has rows. `room` holds 5 n numbers.
    [[nodiscard]] bool solve_some(Range ranks, R* values, const Matrix<R>& z, R* room) const;
};

// All eigenvalues, ascending, in d. Returns whether it converged.
template <class T>
[[nodiscard]] bool solve(const Tridiagonal<Real<T>>& t, const Vectors<T>& z);

template <class R>
struct Bidiagonal {
    Index n;
    R *d, *e;
    R noise = 0;
    bool lower = false;
    // dbdsqr's guarantee, over any range of values: the error of a vector is small relative to its relative gap.
    bool resolves_every_gap = false;
    // If so, accurate small components of the vectors matter more than matching Netlib's signs.
    bool is_graded = false;
};

// All singular values, descending, in d. B = U diag(d) V'.
template <class T>
[[nodiscard]] bool solve(const Bidiagonal<Real<T>>& b, const Vectors<T>& u, const Vectors<T>& v);

// dlalsd: multiplies C by the pseudoinverse of B, truncated to `rank` singular values. Empty if there is no memory.
template <class T>
std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<Real<T>>& b, const Real<T>* values, Index rank,
                                              const Matrix<T>& c);

template <class R>
R largest_in_chain(Index n, const R* d, const R* e) {
    return larger(largest_of(n, d), largest_of(max(n - 1, 0), e));
}

// Returns whether all entries are finite, and otherwise sets the values to NaN.
template <class R>
bool is_finite_or_spoiled(Index n, R* d, const R* e) {
    if (std::isfinite(largest_in_chain(n, d, e))) return true;
    std::fill_n(d, n, not_a_number<R>);
    return false;
}

// Multiplies either kind of matrix by factor_for(its largest entry), and returns that.
template <class R>
R scale_chain(Index n, R* d, R* e, R (*factor_for)(R)) {
    R size = magnitude(d[n - 1]);
    for (Index i = 0; i + 1 < n; ++i) size = std::max({size, magnitude(d[i]), magnitude(e[i])});
    const R factor = factor_for(size);
    for (Index i = 0; i < n && factor != 1; ++i) d[i] *= factor;
    for (Index i = 0; i + 1 < n && factor != 1; ++i) e[i] *= factor;
    return factor;
}

template <class R>
void unscale(Index n, R* values, R factor) {
    for (Index i = 0; i < n && factor != 1; ++i) values[i] /= factor;
}

// The end of the unreduced block that starts at `first`. An off-diagonal entry is compared with its own two neighbours,
// so that blocks of different scales do not disturb each other.
template <class Precision, class R>
Index end_of_block(Index n, const R* d, const R* e, Index first) {
    constexpr R unit = unit_roundoff<Precision>;
    const auto is_coupled = [&](Index i) {
        const R above = magnitude(d[i]);
        const R below = magnitude(d[i + 1]);
        return magnitude(e[i]) > unit * std::max(above, below) ||
               magnitude(e[i]) > unit * square_root(above) * square_root(below);
    };
    while (first + 1 < n && is_coupled(first)) ++first;
    return first + 1;
}

// A real matrix stored in the first half of each column of a complex one, until widen() converts it in place.
template <class T>
Matrix<Real<T>> real_part_room(const Matrix<T>& z) {
    return column_major(as_reals(z.data), z.rows, z.cols, z.col_step * parts<T>);
}

template <class T>
void widen(const Matrix<T>& z) {
    for (Index j = 0; is_complex<T> && j < z.cols; ++j)
        for (Index i = z.rows - 1; i >= 0; --i) z(i, j) = as_reals(&z(0, j))[i];
}

}  // namespace hpc::lapack
