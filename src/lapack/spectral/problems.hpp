// Eigenvalues of a real tridiagonal matrix and singular values of a real bidiagonal one, with diagonal d and
// off-diagonal e. The entries must be finite, and e is destroyed. Each solver works without memory too, slowly.
//
// `noise` is the size of the entries whose rounding errors a reduction has already spread over every row, so that
// smaller errors are not worth avoiding. At 0, each value is found as accurately as the entries determine it.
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

// Ascending, in d. Returns whether it converged.
template <class T>
[[nodiscard]] bool solve(const Tridiagonal<Real<T>>& t, const Vectors<T>& z);

template <class R>
struct Bidiagonal {
    Index n;
    R *d, *e;
    R noise = 0;
    bool lower = false;
    // dbdsqr's promise, which holds over any range of values: the error of a vector is small beside its relative gap.
    bool resolves_every_gap = false;
    // Then the small components of the vectors matter more than Netlib's signs do.
    bool is_graded = false;
};

// Descending, in d. B = U diag(d) V'.
template <class T>
[[nodiscard]] bool solve(const Bidiagonal<Real<T>>& b, const Vectors<T>& u, const Vectors<T>& v);

// C = the pseudoinverse of B, cut off after `rank` of its singular values, times C. Nothing if there is no memory.
template <class T>
std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<Real<T>>& b, const Real<T>* values, Index rank,
                                              const Matrix<T>& c);

template <class R>
R largest_in_chain(Index n, const R* d, const R* e) {
    return larger(largest_of(n, d), largest_of(max(n - 1, 0), e));
}

// If an entry is not finite, the values become NaN.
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

// Where the independent block of a tridiagonal matrix that starts at `first` ends. A coupling is judged beside its own
// two neighbours, so that blocks in different units do not disturb each other.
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

}  // namespace hpc::lapack
